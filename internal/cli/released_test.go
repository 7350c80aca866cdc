package cli

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bowhead/internal/settings"
	"bowhead/internal/version"
)

var writeSurface = flag.Bool("release", false, "write what this version offers to testdata/released; do it when the version is released")

// surface is all that a program can be written against. Each key is a command, a setting, a tool or
// a route, and its values are the flags or fields, with their types.
type surface map[string][]string

// Whatever a release offered is still there. To record a release:
//
//	go test ./internal/cli -run Released -release
func TestAllThatWasReleasedIsStillOffered(t *testing.T) {
	now := surface{}
	now.addCommand(new(app).root())
	now.addSettings("", reflect.TypeFor[settings.Settings]())
	now.addTools(t)
	now.addRoutes(t)
	if *writeSurface {
		var text strings.Builder
		for _, name := range slices.Sorted(maps.Keys(now)) {
			fmt.Fprintf(&text, "%s\t%s\n", name, strings.Join(slices.Compact(slices.Sorted(slices.Values(now[name]))), " "))
		}
		if err := os.WriteFile("testdata/released/"+version.Number+".txt", []byte(text.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	releases, _ := filepath.Glob("testdata/released/*.txt")
	if len(releases) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, release := range releases {
		for line := range strings.Lines(page(t, "internal/cli/"+release)) {
			name, parts, _ := strings.Cut(line, "\t")
			if _, offered := now[name]; !offered {
				t.Errorf("%s: %s is gone", release, name)
				continue
			}
			for part := range strings.FieldsSeq(parts) {
				if !slices.Contains(now[name], part) {
					t.Errorf("%s: %s has lost %s", release, name, part)
				}
			}
		}
	}
}

func (s surface) addCommand(cmd *cobra.Command) {
	flags := slices.Clone(cmd.Aliases)
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		flags = append(flags, "--"+f.Name+":"+f.Value.Type())
		if f.Shorthand != "" {
			flags = append(flags, "-"+f.Shorthand)
		}
	})
	s[cmd.CommandPath()] = flags
	for _, inner := range cmd.Commands() {
		s.addCommand(inner)
	}
}

func (s surface) addSettings(prefix string, table reflect.Type) {
	for field := range table.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		switch {
		case field.Anonymous:
			s.addSettings(prefix, field.Type)
		case field.Type.Kind() == reflect.Struct:
			s.addSettings(key+".", field.Type)
		default:
			s["settings"] = append(s["settings"], prefix+key)
		}
	}
}

func (s surface) addTools(t *testing.T) {
	var manifest struct {
		Tools []struct {
			Name       string
			Parameters *jsonschema.Schema
		}
	}
	if err := json.Unmarshal([]byte(page(t, "plugin/tools.json")), &manifest); err != nil {
		t.Fatal(err)
	}
	for _, tool := range manifest.Tools {
		s.addFields("tool "+tool.Name, "", tool.Parameters)
	}
}

// addFields lists each field of a schema once for each type that it may have.
func (s surface) addFields(name, path string, schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if s[name] == nil {
		s[name] = []string{}
	}
	for _, kind := range append(schema.Types, schema.Type) {
		if kind != "" && kind != "null" && kind != "object" && kind != "array" {
			s[name] = append(s[name], path+":"+kind)
		}
	}
	for field, inner := range schema.Properties {
		s.addFields(name, strings.TrimPrefix(path+"."+field, "."), inner)
	}
	for _, inner := range schema.AnyOf {
		s.addFields(name, path, inner)
	}
	s.addFields(name, path+"[]", schema.Items)
	s.addFields(name, path+".*", schema.AdditionalProperties)
}

func (s surface) addRoutes(t *testing.T) {
	var document struct {
		Paths map[string]map[string]struct {
			OperationID string
			Parameters  []struct {
				Name, In string
				Schema   *jsonschema.Schema
			}
			RequestBody struct {
				Content map[string]struct{ Schema *jsonschema.Schema }
			}
		}
		Components struct{ Schemas map[string]*jsonschema.Schema }
	}
	fetchOpenAPI(t, &document)
	for path, methods := range document.Paths {
		for method, operation := range methods {
			route := strings.ToUpper(method) + " " + path
			for _, parameter := range operation.Parameters {
				s.addFields(route, parameter.In+"."+parameter.Name, parameter.Schema)
			}
			s.addFields(route, "body", operation.RequestBody.Content["application/json"].Schema)
			s.addFields(route+" gives", "", document.Components.Schemas[operation.OperationID+"Result"])
		}
	}
	s.addFields("header Bowhead-Caller", "", document.Components.Schemas["Caller"])
}

func fetchOpenAPI(t *testing.T, document any) {
	const token = "the-owner-token-of-this-test"
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	server := exec.Command("bowhead", "serve", "--listen", "127.0.0.1:0")
	server.Env = []string{"BOWHEAD_HOME=" + t.TempDir(), "BOWHEAD_EMBEDDING_MODEL=none", "BOWHEAD_SERVE_TOKEN=" + token}
	output, err := server.StdoutPipe()
	check(err)
	check(server.Start())
	defer func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}()
	line, err := bufio.NewReader(output).ReadString('\n')
	check(err)
	request, err := http.NewRequest(http.MethodGet, regexp.MustCompile(`http://[\d.:]+`).FindString(line)+"/api/v1/openapi.json", nil)
	check(err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	check(json.NewDecoder(response.Body).Decode(document))
}

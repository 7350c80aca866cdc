package cli

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"bowhead/internal/settings"
)

const top = "../.."

func page(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(path.Join(top, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheDocsNameEveryCommand(t *testing.T) {
	text := page(t, "docs/commands.md")
	var walk func(*cobra.Command)
	walk = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if name := strings.TrimPrefix(cmd.CommandPath(), "bowhead "); !cmd.Hidden && !strings.Contains(text, "`"+name) {
				t.Errorf("docs/commands.md lacks %q", name)
			}
			walk(cmd)
		}
	}
	walk(new(app).root())
}

func TestTheDocsNameEverySetting(t *testing.T) {
	text := page(t, "docs/settings.md")
	var walk func(string, reflect.Type)
	walk = func(prefix string, table reflect.Type) {
		for field := range table.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			switch {
			case field.Anonymous:
				walk(prefix, field.Type)
			case field.Type.Kind() == reflect.Struct:
				walk(key+".", field.Type)
			case !strings.Contains(text, "`"+prefix+key+"`"):
				t.Errorf("docs/settings.md lacks %q", prefix+key)
			}
		}
	}
	walk("", reflect.TypeFor[settings.Settings]())
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ .*`)
	notInAnchor := regexp.MustCompile(`[^\pL\pN -]`)
	names, _ := fs.Glob(os.DirFS(top), "docs/*.md")
	for _, name := range append(names, "README.md", "README.zh.md") {
		for _, parts := range link.FindAllStringSubmatch(page(t, name), -1) {
			target := name
			if parts[1] != "" {
				target = path.Join(path.Dir(name), parts[1])
			}
			_, err := os.Stat(path.Join(top, target))
			if err != nil || parts[2] != "" && !slices.ContainsFunc(heading.FindAllString(page(t, target), -1), func(title string) bool {
				return strings.Join(strings.Fields(strings.ToLower(notInAnchor.ReplaceAllString(title, ""))), "-") == parts[2]
			}) {
				t.Errorf("%s has the dead link %s", name, parts[0])
			}
		}
	}
}

func TestTheREADMEsExampleWorks(t *testing.T) {
	example := regexp.MustCompile(`(?m)^bowhead .*\n`)
	lines := example.FindAllString(page(t, "README.md"), -1)
	if chinese := example.FindAllString(page(t, "README.zh.md"), -1); !slices.Equal(chinese, lines) {
		t.Errorf("README.zh.md has %q, and README.md %q", chinese, lines)
	}
	home := t.TempDir()
	var last []byte
	for _, line := range lines {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir, cmd.Env = home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
		var err error
		if last, err = cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, last)
		}
	}
	if !strings.Contains(string(last), "Fly.io") || strings.Contains(string(last), "Heroku") {
		t.Fatalf("the last command should give the new fact alone:\n%s", last)
	}
}

package remote

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestWritesWaitAndArriveOnceInOrder(t *testing.T) {
	for name, away := range map[string]fault{
		"broken": broken, "hanging": hanging, "losing answers": losingAnswers,
		"a proxy's error": answering(502, "Bad Gateway"), "a hotel's page": answering(200, "<html>"), "a redirect": answering(307, ""),
	} {
		t.Run(name, func(t *testing.T) {
			k := newKit(t)
			patient := k.config
			k.config.WaitMs = 200
			k.network(away)
			for _, text := range []string{"One.", "Two."} {
				_, err := k.Remember(t.Context(), k.agent, engine.RememberRequest{Content: text})
				wantError(t, err, engine.ErrQueued)
			}
			if !k.say("Three.").Queued {
				t.Fatal("the turn is not reported as queued")
			}
			_, err := k.Context(t.Context(), k.agent, engine.ContextRequest{Prompt: "Hello."})
			wantError(t, err, memory.Unavailable)
			wantError(t, k.remember(" "), memory.Invalid)

			k.network(working)
			var processes sync.WaitGroup
			for range 4 {
				client := k.process(patient)
				processes.Go(func() {
					page, err := client.List(t.Context(), k.person, engine.ListRequest{})
					if page.Count != 2 {
						t.Errorf("a read found %d of the notes queued before it: %v", page.Count, err)
					}
				})
			}
			processes.Wait()
			wantTexts(t, k.stored(), "One.", "Two.", "Three.")
			if left := k.queued(); len(left) > 0 || strings.Contains(k.wire(), "/elsewhere") {
				t.Fatalf("the queue holds %v, or a redirect was followed", left)
			}
		})
	}
}

func TestASlowServerIsNotAway(t *testing.T) {
	k := newKit(t)
	k.config.WaitMs = 800
	k.network(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.URL.Path != "/healthz" {
			time.Sleep(2 * k.wait())
		}
		server.ServeHTTP(w, r)
	})
	_, err := k.Recall(t.Context(), k.agent, engine.RecallRequest{Query: "anything"})
	must(t, err)
}

func TestAResidentClientSendsTheQueueByItself(t *testing.T) {
	k := newKit(t)
	k.network(broken)
	wantError(t, k.remember("One."), engine.ErrQueued)
	k.network(working)
	resident := k.config
	resident.Resident = true
	k.process(resident)
	for deadline := time.Now().Add(time.Minute); len(k.queued()) > 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	wantTexts(t, k.stored(), "One.")
}

func TestARefusedWriteIsKeptAndHoldsUpNoOther(t *testing.T) {
	k := newKit(t)
	k.network(broken)
	_, err := k.Forget(t.Context(), k.person, engine.ForgetRequest{IDs: []string{"nonesuch"}})
	wantError(t, err, engine.ErrQueued)
	must(t, os.WriteFile(filepath.Join(string(k.queue), "1-torn.json"), []byte(`{"id":`), 0o600))
	wantError(t, k.remember("One."), engine.ErrQueued)
	k.network(working)
	must(t, k.Send(t.Context()))
	status, err := k.Status(t.Context(), k.person, engine.None{})
	must(t, err)
	if status.Refused != 2 || !strings.Contains(status.Problem.Message, "nonesuch") {
		t.Fatalf("the status is %+v", status)
	}
	wantTexts(t, k.stored(), "One.")
	for _, write := range k.queued() {
		must(t, k.Drop(write.ID))
	}
	wantError(t, k.Drop("torn"), memory.NotFound)
}

func TestTurnsOutlastATokenAndGoToNoOtherUser(t *testing.T) {
	k := newKit(t)
	operator := engine.Caller{}
	_, err := k.server.RevokeToken(t.Context(), operator, engine.IDRequest{ID: k.token.ID})
	must(t, err)
	k.say("One.")
	wantError(t, k.remember("Two."), memory.Unauthorized)

	bob, err := k.server.AddAccount(t.Context(), operator, engine.AddAccountRequest{Name: "bob"})
	must(t, err)
	ada, err := k.server.IssueToken(t.Context(), operator, engine.IssueTokenRequest{Account: "ada"})
	must(t, err)
	for _, token := range []engine.IssuedToken{bob, ada} {
		config := k.config
		config.User, config.Token = token.Account, token.Secret
		must(t, k.process(config).Send(t.Context()))
	}
	wantTexts(t, k.stored(), "One.")
}

func TestAQueuedSwitchKeepsLaterTurnsOut(t *testing.T) {
	k := newKit(t)
	k.network(broken)
	k.say("Kept.")
	k.person.Session = k.agent.Session
	_, err := k.Switch(t.Context(), k.person, engine.SwitchRequest{On: false})
	wantError(t, err, engine.ErrQueued)
	k.say("Off the record.")
	k.network(working)
	_, err = k.Switch(t.Context(), k.person, engine.SwitchRequest{On: true})
	must(t, err)
	k.say("On again.")
	wantTexts(t, k.stored(), "Kept.", "On again.")
}

func TestSecretsNeitherLeaveTheMachineNorWaitOnIt(t *testing.T) {
	k := newKit(t)
	// The second pattern fits every id, too.
	k.configure(func(s *settings.Settings) { s.RedactPatterns = []string{`ACME-\d+`, `\b[0-9a-z]{20}\b`} })
	secrets := []string{"gh" + "p_" + strings.Repeat("a1B2c3", 6), "ACME-4711", memory.TokenPrefix + strings.Repeat("A2B7C", 10)}
	text := "Use " + strings.Join(secrets, " or ")
	k.person.Place.Name = text
	saved, err := k.Remember(t.Context(), k.person, engine.RememberRequest{Content: text, Title: text, Tags: secrets})
	must(t, err)
	if len(saved.Redacted) != len(secrets) {
		t.Fatalf("the writer is told of %v", saved.Redacted)
	}
	_, errRecall := k.Recall(t.Context(), k.person, engine.RecallRequest{Query: text})
	_, errList := k.List(t.Context(), k.person, engine.ListRequest{Tag: secrets[1]})
	_, errContext := k.Context(t.Context(), k.agent, engine.ContextRequest{Prompt: text})
	imported, errImport := k.Import(t.Context(), k.person, engine.ImportRequest{Memories: []memory.Portable{{Memory: memory.Memory{Content: text + "!"}}}})
	must(t, errors.Join(errRecall, errList, errContext, errImport))

	k.network(broken)
	_, err = k.Update(t.Context(), k.person, engine.UpdateRequest{IDs: []string{saved.ID}, Patch: engine.Patch{Goal: &text, Keywords: &secrets}})
	wantError(t, err, engine.ErrQueued)
	k.say(text, engine.ToolCall{Name: "bash", Arguments: fmt.Sprintf(`{"command":%q,"stdin":"a whole file"}`, text), Error: text})
	onDisk := fmt.Sprintf("%s", []any{k.queued()[0].Request, k.queued()[1].Request, k.queued()[0].Caller.Place.Name})
	k.network(working)
	must(t, k.Send(t.Context()))
	for _, secret := range append(secrets, "a whole file") {
		if strings.Contains(k.wire()+onDisk, secret) {
			t.Errorf("%s left the machine, or waited on it", secret)
		}
	}
	if stored := k.stored(); len(k.queued()) > 0 || !imported.Arrivals[0].Redacted || !strings.Contains(stored[2], "[bash] Use [") {
		t.Fatalf("the server has %q, and the queue %v", stored, k.queued())
	}
}

func TestNoTextLeavesWhereMemoryIsOff(t *testing.T) {
	for name, switchOff := range map[string]func(*kit){
		"excluded": func(k *kit) { k.agent.Place.Excluded = true },
		"switched off": func(k *kit) {
			k.person.Session = k.agent.Session
			_, err := k.Switch(t.Context(), k.person, engine.SwitchRequest{})
			must(k.t, err)
		},
		"disabled": func(k *kit) { k.configure(func(s *settings.Settings) { s.Enabled = false }) },
	} {
		t.Run(name, func(t *testing.T) {
			k := newKit(t)
			switchOff(k)
			k.say("narwhal", engine.ToolCall{Name: "bash", Error: "narwhal"})
			_, err := k.Context(t.Context(), k.agent, engine.ContextRequest{Prompt: "narwhal"})
			must(t, err)
			_, err = k.Recall(t.Context(), k.agent, engine.RecallRequest{Query: "narwhal", AllProjects: true})
			wantError(t, err, memory.Off)
			_, err = k.Remember(t.Context(), k.agent, engine.RememberRequest{Content: "narwhal"})
			wantError(t, err, memory.Off)
			_, err = k.Update(t.Context(), k.agent, engine.UpdateRequest{IDs: []string{"a"}, Patch: engine.Patch{Content: new("narwhal")}})
			wantError(t, err, memory.Off)
			if strings.Contains(k.wire(), "narwhal") {
				t.Fatal(k.wire())
			}
		})
	}
}

func TestTheServerGoesByTheUsersSettingsAndTimeZone(t *testing.T) {
	t.Setenv("TZ", "Pacific/Kiritimati")
	k := newKit(t)
	k.configure(func(s *settings.Settings) { s.RecallLimit = 1 })
	for _, at := range []string{"2026-03-01T12:00:00Z", "2026-03-01T13:00:00Z"} {
		said, _ := time.Parse(time.RFC3339, at)
		_, err := k.Import(t.Context(), k.person, engine.ImportRequest{Memories: []memory.Portable{{Memory: memory.Memory{Content: "Deployed.", CreatedAt: said}}}})
		must(t, err)
	}
	found, err := k.Recall(t.Context(), k.person, engine.RecallRequest{Query: "deployed"})
	must(t, err)
	wantTexts(t, []string{fmt.Sprint(found.Count), found.Entries[0].Date}, "1", "2026-03-02")
}

// Each method must reach the route of its own name, and so answer an empty request as the engine does.
func TestEveryOperationReachesTheEngine(t *testing.T) {
	k := newKit(t)
	must(t, k.remember("One."))
	k.person.Session = "session"
	direct := k.person
	direct.Account = "ada"
	for method := range reflect.TypeFor[engine.Service]().Methods() {
		if method.Name == "Close" {
			continue
		}
		req := reflect.New(method.Type.In(2)).Elem()
		for _, name := range []string{"ID", "Name", "Project", "Account"} {
			if field := req.FieldByName(name); field.IsValid() {
				field.SetString("nonesuch")
			}
		}
		if lines := req.FieldByName("Lines"); lines.IsValid() {
			lines.Set(reflect.ValueOf([]memory.Clue{1}))
		}
		outcome := func(service engine.Service, caller engine.Caller) string {
			args := []reflect.Value{reflect.ValueOf(t.Context()), reflect.ValueOf(caller), req}
			return fmt.Sprint(reflect.ValueOf(service).MethodByName(method.Name).Call(args)[1].Interface())
		}
		if got, want := outcome(k.Client, k.person), outcome(k.server, direct); got != want {
			t.Errorf("%s gives %s, want %s", method.Name, got, want)
		}
	}
}

func TestAnAddressHasOneSpelling(t *testing.T) {
	for typed, want := range map[string]string{
		" Memory.Example.com/ ": "https://memory.example.com", "HTTPS://example.com:8443/team/#top": "https://example.com:8443/team",
		"http://localhost:7437": "http://localhost:7437", "http://[::1]:7437/": "http://[::1]:7437",
		"http://example.com": "", "https://example.com/?token=secret": "", "https://ada:secret@example.com": "", "ftp://example.com": "", "": "",
	} {
		if got, err := ParseURL(typed, false); got != want || (err == nil) != (want != "") || strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("%q gives %q, %v", typed, got, err)
		}
	}
}

func TestAnOlderServerIsNamedAsTheCause(t *testing.T) {
	for _, refusal := range []string{
		`{"error": {"code": "invalid", "message": "correct the body, by /api/v1/openapi.json: unknown field \"branch\""}}`,
		`{"error": {"code": "not_found", "message": "there is no such route; /api/v1/openapi.json lists them"}}`,
	} {
		k := newKit(t)
		k.network(answering(400, refusal))
		if _, err := k.List(t.Context(), k.person, engine.ListRequest{}); !strings.Contains(fmt.Sprint(err), "older Bowhead") {
			t.Errorf("got %v", err)
		}
	}
}

package agent

import "strings"

// Words returns what the user typed of a prompt, or "" if the user typed none of it.
//
// Agents send their own notices and their subagents' results as prompts too. They wrap those in an
// element that has lines to itself and a compound name, such as <task-notification> or
// <subagent_result>. Such elements are left out at a prompt's start. After the user's own words
// they are mostly pasted markup, so only a notification or a result is left out there. If the prompt
// opens with a notification or a message, then the text around it is the agent's as well.
//
// An attachment is an element that the agent adds to what the user did type. It is left out wherever it stands.
func Words(prompt string, attachments ...string) string {
	for _, name := range attachments {
		prompt = Without(prompt, "<"+name+">", "</"+name+">")
	}
	prompt = strings.TrimSpace(prompt)
	if !strings.Contains(prompt, "<") {
		return prompt
	}
	// One element may start on the line that ends another, as a command's two outputs do.
	for name := compoundTag(prompt); name != "" && !isDelivery(name); name = compoundTag(prompt) {
		_, next, _ := strings.Cut(prompt, "</"+name+">")
		if compoundTag(next) == "" {
			break
		}
		prompt = next
	}
	lines := strings.SplitAfter(prompt, "\n")
	// An element runs to the last line that closes it, since a result may quote the closing tag.
	lastClosed := map[string]int{}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if at := strings.LastIndex(line, "</"); at >= 0 && strings.HasSuffix(line, ">") {
			lastClosed[line[at+2:len(line)-1]] = i
		}
	}
	var words strings.Builder
	var fenced bool
	for i := 0; i < len(lines); i++ {
		if strings.HasPrefix(lines[i], "```") {
			fenced = !fenced
		}
		name := compoundTag(lines[i])
		end, closed := lastClosed[name]
		switch {
		case i == 0 && isDelivery(name) && (closed || strings.TrimSpace(lines[0]) == "<"+name+">"):
			return ""
		case name != "" && !fenced && closed && end >= i && (words.Len() == 0 || isReport(name)):
			i = end
		case words.Len() == 0 && strings.TrimSpace(lines[i]) == "":
		default:
			words.WriteString(lines[i])
		}
	}
	return strings.TrimSpace(words.String())
}

// compoundTag returns the name of the tag that a line opens with, if it has a hyphen or an underscore.
func compoundTag(line string) string {
	rest, isTag := strings.CutPrefix(line, "<")
	after := strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz0123456789-_")
	name := rest[:len(rest)-len(after)]
	if isTag && strings.ContainsAny(name, "-_") && (strings.HasPrefix(after, ">") || strings.HasPrefix(after, " ")) {
		return name
	}
	return ""
}

func isDelivery(name string) bool {
	return strings.HasSuffix(name, "notification") || strings.HasSuffix(name, "message")
}

func isReport(name string) bool {
	return strings.HasSuffix(name, "notification") || strings.HasSuffix(name, "result")
}

// Without returns a text less each part that runs from opening to closing.
func Without(text, opening, closing string) string {
	var kept strings.Builder
	for {
		before, inside, opened := strings.Cut(text, opening)
		_, after, closed := strings.Cut(inside, closing)
		if !opened || !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}

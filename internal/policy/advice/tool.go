package advice

import (
	"path"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/model"
)

// sharedDomains give a name below them to anyone who asks.
var sharedDomains = []string{
	"github.io", "gitlab.io", "githubusercontent.com", "readthedocs.io", "pages.dev", "workers.dev", "vercel.app", "netlify.app", "fly.dev",
	"herokuapp.com", "onrender.com", "web.app", "run.app", "appspot.com", "amazonaws.com", "cloudfront.net", "azurewebsites.net",
	"windows.net", "googleapis.com", "blogspot.com", "wordpress.com", "ngrok.io", "ngrok.app", "ngrok-free.app", "trycloudflare.com",
}

// toolForms returns the forms for a call that is not for a shell, the narrowest first, and the usual one.
func toolForms(call policy.Call) (forms [][]model.Rule, usual int) {
	switch {
	case call.Use == policy.EditsFiles && len(call.Paths) > 0:
		forms = pathForms(call)
		return forms, max(0, len(forms)-2)
	case call.Use == policy.ReadsFiles && len(call.Paths) > 0:
		forms = pathForms(call)
		return forms, max(0, len(forms)-1)
	case call.Use == policy.Fetches && len(call.Hosts) > 0:
		return hostForms(call.Hosts), 0
	case strings.Contains(call.Tool, "*"): // a rule would take it for a pattern
		return nil, 0
	}
	forms = [][]model.Rule{{{Tool: call.Tool}}}
	if parts := strings.SplitN(call.Tool, "__", 3); len(parts) == 3 && parts[0] == "mcp" {
		forms = append(forms, []model.Rule{{Tool: "mcp__" + parts[1]}})
	}
	return forms, 0
}

// pathForms are the file, its folder and the whole project. One rule must cover
// all the files of a call, so for several they begin with the folder that has them all.
func pathForms(call policy.Call) (forms [][]model.Rule) {
	add := func(pattern string) { forms = append(forms, []model.Rule{{Tool: string(call.Use), Path: pattern}}) }
	inProject := !slices.ContainsFunc(call.Paths, func(p policy.Path) bool { return p.InProject == "" })
	files := make([]string, len(call.Paths))
	for i, named := range call.Paths {
		if files[i] = named.Absolute; inProject {
			files[i] = named.InProject
		}
	}
	folder := path.Dir(files[0])
	for _, file := range files {
		for !isTop(folder) && !strings.HasPrefix(file, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	if len(slices.Compact(files)) == 1 {
		add(literal(files[0]))
	}
	if !isTop(folder) {
		add(literal(folder) + "/**")
	}
	if inProject {
		add("**")
	}
	return forms
}

func isTop(folder string) bool { return folder == "." || folder == "/" }

// literal returns the pattern that matches only this path.
func literal(file string) string {
	var pattern strings.Builder
	for i, r := range file {
		if strings.ContainsRune(`*?[\`, r) || i == 0 && r == '~' {
			pattern.WriteByte('\\')
		}
		pattern.WriteRune(r)
	}
	return pattern.String()
}

// hostForms are the hosts, and then their domains.
func hostForms(hosts []string) [][]model.Rule {
	var named, domains []model.Rule
	for _, host := range hosts {
		if strings.Contains(host, "*") {
			return nil
		}
		named = append(named, model.Rule{Host: host})
		domain := domainOf(host)
		if domain == "" || domain == host {
			domains = append(domains, model.Rule{Host: host})
		}
		if domain != "" {
			domains = append(domains, model.Rule{Host: "*." + domain})
		}
	}
	return [][]model.Rule{named, domains}
}

// domainOf returns the domain whose names are likely to have the host's owner, or "" for an address or a plain name.
func domainOf(host string) string {
	labels := strings.Split(host, ".")
	last := len(labels) - 1
	if last == 0 || strings.ContainsAny(labels[last], "0123456789:") {
		return ""
	}
	domain := strings.Join(labels[last-1:], ".")
	isCountrys := len(labels[last]) == 2 && len(labels[last-1]) <= 3 // as co.uk is
	switch {
	case slices.Contains(sharedDomains, domain):
		return ""
	case isCountrys && last > 1:
		return strings.Join(labels[last-2:], ".")
	default:
		return domain
	}
}

// toolCandidates returns the rules to propose for a call that is not for a shell, or none.
func toolCandidates(call policy.Call) []model.Rule {
	switch call.Use {
	case policy.ReadsFiles:
		return []model.Rule{{Preset: model.PresetReadOnly}}
	case policy.EditsFiles:
		var folders []model.Rule
		for _, named := range call.Paths {
			// Hidden files and folders are settings, many of which run programs.
			if named.InProject == "" || strings.HasPrefix(named.InProject, ".") {
				return nil
			}
			top, _, isFolder := strings.Cut(named.InProject, "/")
			if top = literal(top); isFolder {
				top += "/**"
			}
			folders = append(folders, model.Rule{Tool: string(call.Use), Path: top})
		}
		return folders
	case policy.Fetches:
		if forms := hostForms(call.Hosts); len(forms) > 0 {
			return forms[0]
		}
	case policy.Other, policy.RunsCommand:
		name := call.Tool[strings.LastIndex(call.Tool, "__")+1:]
		if forms, _ := toolForms(call); len(forms) > 0 && len(call.Commands) == 0 && !isGraveTool(name) {
			return forms[0]
		}
	}
	return nil
}

// isGraveTool is isGrave for a name such as delete_file or runCode.
func isGraveTool(name string) bool {
	var spaced strings.Builder
	for _, r := range name {
		if 'A' <= r && r <= 'Z' {
			spaced.WriteByte('_')
		}
		spaced.WriteRune(r)
	}
	words := strings.ToLower(spaced.String())
	return isGrave(name) || isGrave(words) || slices.Contains(strings.Split(words, "_"), "run")
}

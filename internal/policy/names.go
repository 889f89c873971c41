package policy

import (
	"path/filepath"
	"slices"
	"strings"
)

// Patterns for the last part or two of a path.
var (
	secretPatterns = []string{
		".env", ".env.*", ".env[*]", "*.env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd",
		".git-credentials", ".vault-token", "credentials.json", ".credentials.json", "secrets.json", "secrets.y*ml", "secrets.toml",
		"*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.kdbx", "*.tfstate",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".ssh", ".ssh/*", ".gnupg", ".gnupg/*", ".aws", ".aws/*",
		".kube/config", ".docker/config.json", "gh/hosts.yml", ".codex/auth.json", "etc/shadow",
		".env-*", ".env_*", ".dev.vars", ".secrets", ".secrets/*", "*.secret", "credentials.y*ml", "credentials.toml", "secrets.properties",
		"*.tfvars", "*.tfvars.json", "*.tfstate.backup", ".terraformrc", "kubeconfig", "*.kubeconfig", "kubeconfig.y*ml",
		"service*account*.json", "client_secret*.json", "*-credentials.json", "*_credentials.json", "*-adminsdk-*.json",
		".my.cnf", ".s3cfg", ".boto", ".dockercfg", ".vault_pass*", ".m2/settings.xml", "*.p8", "*.ppk", "*.ovpn", "*.keytab", ".*_history",
	}
	harmlessPatterns = []string{"*.example", "*.sample", "*.template", "*.dist", "*.pub", "known_hosts"}
)

// protectedNames are the files and folders, anywhere in a project, that tell git or an agent what it may run.
var protectedNames = []string{
	".git", ".gitconfig", ".claude", ".claude.json", ".mcp.json", ".codex", ".gemini", ".copilot", ".opencode", "opencode.json", "opencode.jsonc",
}

// protectedFolders are the same, by their last two parts. The first two are in the home folder, which can be a project too.
var protectedFolders = []string{".config/opencode", ".config/git", ".github/hooks", ".github/copilot"}

func isSecret(path string) bool {
	path = strings.ToLower(filepath.Clean(path))
	name := filepath.Base(path)
	withFolder := filepath.Base(filepath.Dir(path)) + "/" + name
	matches := func(pattern string) bool {
		subject := name
		if strings.Contains(pattern, "/") {
			subject = withFolder
		}
		// This runs for thousands of files, and most patterns fail on their first or their last letter.
		first, last := pattern[0], pattern[len(pattern)-1]
		if first != '*' && first != subject[0] || last != '*' && last != ']' && last != subject[len(subject)-1] {
			return false
		}
		matched, _ := filepath.Match(pattern, subject)
		return matched
	}
	return (slices.ContainsFunc(secretPatterns, matches) || aimsAtSecret(name)) && !slices.ContainsFunc(harmlessPatterns, matches)
}

// aimsAtSecret reports whether a name is a pattern such as .e*, which may match nothing yet, or be for a program to fill in.
func aimsAtSecret(name string) bool {
	if strings.IndexAny(name, "*?[") < 2 {
		return false
	}
	return slices.ContainsFunc([]string{".env", ".env.local", ".netrc", ".npmrc", "id_rsa", "id_ed25519"}, func(secret string) bool {
		matched, _ := filepath.Match(name, secret)
		return matched
	})
}

// isProtected reports whether a path from the top of a project is git's or an agent's own.
func isProtected(inProject string) bool {
	path := "/" + strings.ToLower(inProject) + "/"
	has := func(name string) bool { return strings.Contains(path, "/"+name+"/") }
	return slices.ContainsFunc(protectedNames, has) || slices.ContainsFunc(protectedFolders, has)
}

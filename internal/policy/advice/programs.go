package advice

// These tables only choose what to propose. What a rule allows is for package rules to say.

// shells run whatever they are given, and so do interpreters.
var (
	shells       = []string{"sh", "bash", "zsh", "dash", "ash", "ksh", "csh", "tcsh", "fish", "nu", "pwsh", "powershell", "cmd", "source", "."}
	interpreters = []string{
		"python", "pypy", "py", "ipython", "node", "nodejs", "tsx", "ts-node", "ruby", "irb", "perl", "php", "lua", "luajit",
		"R", "Rscript", "julia", "java", "groovy", "scala", "kotlin", "elixir", "iex", "erl", "ghci", "runghc", "tclsh", "osascript",
	}
)

// runners are followed by another command, which decides how wide a rule can be.
var runners = []string{
	"npx", "bunx", "pnpx", "uvx", "npm exec", "npm x", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x",
	"uv run", "uv tool run", "poetry run", "pipenv run", "pdm run", "hatch run", "rye run", "pipx run", "conda run",
	"bundle exec", "composer exec", "go run", "go tool", "deno run", "mise exec", "mise x", "asdf exec", "xcrun",
}

// openEnded commands run, read, overwrite, delete or send whatever their arguments name.
var openEnded = []string{
	// They run it.
	"env", "xargs", "parallel", "eval", "exec", "command", "builtin", "sudo", "doas", "su", "ssh", "watch", "time", "timeout", "nohup",
	"nice", "setsid", "script", "expect", "caffeinate", "arch", "chroot", "strace", "gdb", "lldb", "hyperfine", "entr", "direnv", "dotenv",
	"cross-env", "concurrently", "nodemon", "nix-shell", "nix run", "nix shell", "nix develop", "tmux", "screen", "open", "xdg-open", "at", "crontab",
	"awk", "gawk", "find", "fd", "vi", "vim", "nvim", "emacs", "code", "trap", "alias", "export", "deno eval", "rails runner", "rails console",
	"docker run", "docker exec", "docker container run", "docker container exec", "docker compose run", "docker compose exec",
	"docker-compose run", "docker-compose exec", "kubectl run", "kubectl exec", "kubectl debug",
	"git config", "git submodule foreach", "git bisect run", "gh api", "gh alias", "gh extension", "ansible", "ansible-playbook",
	"psql", "mysql", "mariadb", "sqlite", "duckdb", "mongo", "mongosh", "redis-cli", "sqlcmd",
	"claude", "codex", "gemini", "opencode", "copilot", "aider", "agenttui",
	// They read it. The preset covers what is harmless.
	"cat", "head", "tail", "less", "more", "grep", "egrep", "rg", "ag", "ls", "tree", "strings", "xxd", "od", "base", "jq", "yq", "diff",
	"echo", "printf", "printenv", "security", "pass", "op", "gpg", "openssl",
	// They overwrite, delete or stop it.
	"rm", "rmdir", "unlink", "shred", "trash", "rimraf", "mv", "cp", "ln", "install", "dd", "truncate", "sed", "sd", "tee", "sponge", "sort", "patch",
	"chmod", "chown", "chgrp", "xattr", "tar", "zip", "unzip", "gzip", "gunzip", "xz", "7z", "kill", "pkill", "killall", "mount", "umount",
	// They send it.
	"curl", "wget", "http", "https", "xh", "nc", "ncat", "netcat", "socat", "telnet", "ftp", "sftp", "scp", "rsync", "rclone", "mail", "sendmail",
}

// groups are the tools, and the subcommands, that do too many things for one rule. The next word says which.
var groups = []string{
	"git", "git remote", "git worktree", "git submodule", "git bisect", "git lfs", "hg", "svn", "jj",
	"go", "go mod", "go work", "cargo", "rustup", "dotnet", "swift", "zig", "mix", "stack", "cabal", "dart", "flutter", "deno",
	"npm", "pnpm", "yarn", "bun", "pip", "uv", "uv pip", "uv tool", "poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "conda",
	"gem", "bundle", "composer", "rails", "manage.py", "artisan", "mise", "asdf", "nix",
	"make", "gmake", "just", "task", "rake", "mage", "gradle", "gradlew", "mvn", "mvnw", "sbt", "bazel", "turbo", "nx",
	"docker", "docker compose", "docker container", "docker image", "docker volume", "docker network", "docker system", "docker buildx",
	"docker-compose", "kubectl", "kubectl config", "kubectl rollout", "helm", "helm repo",
	"terraform", "terraform state", "terraform workspace", "tofu", "pulumi", "cdk", "packer", "vagrant",
	"brew", "apt", "apt-get", "dnf", "yum", "apk", "systemctl", "launchctl", "defaults", "diskutil", "ip",
}

// nested tools name a thing and then what to do with it, as in `gh pr create`.
var nested = []string{"gh", "glab", "aws", "gcloud", "az", "doctl", "fly", "flyctl", "heroku", "vercel", "wrangler", "firebase", "supabase"}

// taskRunners are followed by the name of one of the project's own tasks.
var taskRunners = []string{"mise run", "npm run", "pnpm run", "yarn run", "bun run", "deno task", "composer run", "turbo run", "pixi run"}

// singlePurpose programs check, build or format, whatever their arguments are.
var singlePurpose = []string{
	"pytest", "unittest", "mypy", "pyright", "black", "isort", "flake", "pylint", "tox", "nox", "py_compile", "sphinx-build",
	"tsc", "vue-tsc", "eslint", "prettier", "jest", "vitest", "mocha", "stylelint", "markdownlint", "webpack",
	"gofmt", "goimports", "gofumpt", "staticcheck", "govulncheck", "rustfmt", "rspec", "rubocop", "phpunit", "phpstan", "pest",
	"ctest", "ninja", "clang-format", "clang-tidy", "swiftlint", "ktlint", "shellcheck", "shfmt", "bats", "hadolint", "yamllint", "actionlint",
	"mkdir", "touch", "sleep",
}

// graveWords, in a subcommand, a task or a tool's name, suggest that it loses work, publishes or installs.
var graveWords = []string{
	"rm", "rmi", "remove", "delete", "del", "destroy", "drop", "purge", "prune", "clean", "clear", "flush", "wipe", "truncate", "uninstall",
	"reset", "restore", "checkout", "rebase", "filter", "mv", "move", "cp", "copy", "replace", "write", "put", "set", "patch", "apply",
	"push", "publish", "release", "deploy", "upload", "send", "post", "merge", "close", "migrate", "rollback",
	"install", "i", "upgrade", "kill", "stop", "down", "terminate", "drain", "scale",
	"exec", "execute", "eval", "evaluate", "shell", "bash", "ssh", "command", "query", "sql", "invoke",
	"auth", "login", "token", "secret", "secrets", "password", "credentials",
}

// graveCommands are as grave, though their words are not.
var graveCommands = []string{
	"npm add", "pnpm add", "yarn add", "bun add", "uv add", "poetry add", "cargo add", "composer require",
	"git branch", "git tag", "git remote add", "git update-ref", "aws s3 sync", "pulumi up", "kubectl create", "kubectl edit",
	"gh gist create", "gh repo create", "gh repo edit", "gh workflow run",
}

// valueFlags come before a subcommand, and take the next word.
var valueFlags = []string{"-C", "-f", "-n", "-p", "-R", "-w", "-F", "--filter", "--prefix", "--workspace", "--namespace", "--context", "--profile", "--project"}

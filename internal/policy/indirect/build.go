package indirect

import "strings"

// buildTools are package managers, task runners, test runners and interpreters.
var buildTools = []program{
	{
		names: "npm npx pnpm yarn bun bunx", style: abbreviates | anySpelling | endsAtDashes,
		runs: "-c --browser --call --editor --git --script-shell --shell --shell-mode --viewer",
		loads: `-C --cache --config --cwd --dir --env-file --global-pnpmfile --globalconfig --https-proxy --init-module --modules-folder
			--node-gyp --node-options --onload-script --package --pnpmfile --prefix --proxy --registry --use-node-version --use-yarnrc --userconfig`,
		writes: "--logs-dir --pack-destination",
		lifts:  "-g --global --location",
		plain:  "-s -D --if-present --silent --workspaces",
		check:  checkScopedRegistry,
	},
	{names: "npx bunx", loads: "-p"},
	{names: "bun", runs: "-e -p --print", loads: "-r"},
	{names: "node tsx ts-node", style: endsAtOperand,
		runs: "-e -p --print --run",
		loads: `-r --env-file --env-file-if-exists --experimental-config-file --experimental-loader --inspect --inspect-brk --inspect-wait
			--openssl-config --snapshot-blob --test-global-setup --test-reporter`,
		writes: "--redirect-warnings --test-reporter-destination",
		unless: func(flag, value string) bool { return flag == "--test-reporter" && has("dot junit spec tap", value) },
		plain:  "--test --watch",
	},
	{
		names: "jest vitest mocha eslint prettier",
		loads: `-c -r --env --environment --globalSetup --globalTeardown --parser --preset --reporters --resolver --root --rootDir --rulesdir --runner
			--setupFiles --setupFilesAfterEnv --testEnvironment --testRunner --transform`,
		writes: "--outputFile", texts: "-t -g",
	},
	{names: "python python3", style: endsAtOperand, runs: "-c", texts: "-m -W -X", plain: "-B -u"},
	{names: "ruby perl", style: endsAtOperand, runs: "-e -E", loads: "-I -M -m -r", writes: "-i"},
	{names: "sh bash zsh dash", style: endsAtOperand, runs: "-c -s", loads: "--init-file", texts: "-o", plain: "-e -u -x"},
	{
		names: "pytest py.test", style: abbreviates,
		runs:   "--tx",
		loads:  "-c -o -p --config-file --confcutdir --cov-config --override-ini --pdbcls --pyargs --rootdir",
		writes: "--basetemp --debug --junit-xml --junitxml --log-file",
		unless: func(flag, value string) bool { return flag == "-p" && strings.HasPrefix(value, "no:") },
		texts:  "-k -m -n -p -r -W", plain: "-q -s -v -x --co --cov --pdb",
		check: func(s *scan) { s.reportOperands(isArgumentFile, "@FILE"+loadsCode) },
	},
	{
		names: "pip pip3 uv uvx", style: abbreviates,
		runs:   "--python",
		loads:  "-f -i --default-index --directory --extra-index-url --find-links --from --index --index-url --project --proxy --with --with-requirements",
		writes: "-t --log --prefix --report --root --target",
		unless: func(flag, value string) bool { return flag == "--python" && strings.Trim(value, "0123456789.") == "" },
		texts:  "-r", plain: "--pre",
	},
	{
		// What follows "--" may go to the compiler, whose -C can name a linker.
		names: "cargo", loads: "-C -Z --manifest-path", writes: "--artifact-dir --logfile --out-dir --target-dir",
		texts: "-A -D -F -j -p -W",
		check: func(s *scan) {
			s.reportOperands(func(word string) bool { return strings.HasPrefix(word, "+") }, "+TOOLCHAIN"+runsProgram)
		},
	},
	{
		names: "make gmake", style: abbreviates,
		runs:   "-E --eval",
		loads:  "-C -e -f -I --directory --environment-overrides --file --include-dir --makefile",
		writes: "-t --touch",
		texts:  "-o -W", check: checkAssignments,
	},
	{names: "just", runs: "-c --chooser --command --shell-arg", loads: "-d -E -f --dotenv-path --justfile --set --working-directory", check: checkAssignments},
	{names: "mise", under: "run r", style: endsAtOperand, runs: "-s", loads: "-C -E -t --cd --env --tool", words: ":::"},
	{
		names: "gradle gradlew",
		loads: `-b -c -D -g -I -p --build-file --gradle-user-home --include-build --init-script --project-dir --settings-file --system-prop`,
		texts: "-D -P -x --tests",
	},
	{
		names: "mvn mvnw", style: abbreviates,
		loads:  "-D -f -s -t --define --file --global-settings --global-toolchains --settings --toolchains",
		writes: "-l --log-file",
		unless: ordinaryMavenProperty,
		texts:  "-D -P -T", plain: "-fae -ff -fn -nsu -ntp -pl -rf",
		check: func(s *scan) { s.reportOperands(isPluginGoal, "a plugin's goal"+runsProgram) },
	},
}

// checkScopedRegistry finds npm's --@scope:registry.
func checkScopedRegistry(s *scan) {
	for at, arg := range s.args {
		if strings.HasPrefix(arg, "-") && strings.Contains(arg, ":registry") {
			s.report(at, "another registry"+loadsCode)
		}
	}
}

// checkAssignments reports every variable, as any of them may end up in a recipe's command line.
func checkAssignments(s *scan) {
	s.reportOperands(func(word string) bool { return strings.Contains(word, "=") || isUnknown(word) }, "VARIABLE=value changes what a recipe runs")
}

func isArgumentFile(word string) bool { return strings.HasPrefix(word, "@") }

func ordinaryMavenProperty(flag, value string) bool {
	name, _, _ := strings.Cut(value, "=")
	return flag == "-D" && has("test it.test skipTests skipITs maven.test.skip failIfNoTests surefire.failIfNoSpecifiedTests", name)
}

func isPluginGoal(word string) bool {
	return strings.HasPrefix(word, "exec:") || strings.Count(word, ":") > 1
}

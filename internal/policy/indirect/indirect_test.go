package indirect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/policy/indirect"
	"github.com/agenttui/agenttui/internal/policy/shell"
)

// examples has a command on each line, then after "=>" the arguments to report, with a comma between them.
const examples = `
go test -run X -count=1 -race -v -tags=integration ./...
go test -run -exec ./...
go test -run "$A" "./$B"
go test -coverprofile=cover.out -cpuprofile cpu.prof -o /dev/null
go build -o app -ldflags '-s -w -X main.version=1' -gcflags='all=-N -l'
go run ./cmd/a -overlay b
go test -exec sh ./... => -exec
go test ./... --toolexec=sh => --toolexec=sh
go test -bench -run -exec=sh => -exec=sh
go test -new -run -exec=sh => -exec=sh
go test -overlay a.json -modfile=b => -overlay,-modfile=b
go test -ldflags=-extld=sh => -ldflags=-extld=sh
go test -ldflags "-X 'a=b'-extld=sh" => -ldflags
go test -ldflags "-X a=$B" => -ldflags
go test -gcflags=-cpuprofile=a.go => -gcflags=-cpuprofile=a.go
go test -c -o main.go => -c,-o
go test -coverprofile main.go => -coverprofile
go test -args -test.cpuprofile=main.go => -test.cpuprofile=main.go
go test "$A" => …
go test "-$A" => -…
go test -run $A => …
go -C a test -o b => -C,-o
go vet -vettool=a => -vettool=a
go env -w A=b => -w
git commit -m "-x --exec"
git commit -am --exec
git commit --allow-empty -m "$A"
git add -- --upload-pack
git push -u origin main --force-with-lease
git log -Sx --oneline
git rebase -Xours main
git config user.name
git config --get-regexp a b
git commit -m $A => …
git commit --cleanup -m --template=a => --template=a
git push --receive-pack=sh => --receive-pack=sh
git fetch --upl sh => --upl
git rebase -ix sh => -ix
git rebase --exe=sh => --exe=sh
git diff --ext-diff --output=a => --ext-diff,--output=a
git grep -nOsh a => -nOsh
git bisect run sh => run
git submodule --quiet foreach sh => foreach
git difftool -x sh => -x
git clone -c a=b --template a b => -c,--template
git fetch ext::sh => ext::sh
git config core.pager sh => core.pager
git config core.pager --get => core.pager
git config set core.pager sh => core.pager
git config --unset a => --unset
npm run build -- --watch
npm run build --silent -w a -- --prefix b
npm install -D --save-exact a
pnpm -r test
npm run build --script-shell=sh => --script-shell=sh
npm run build -script-sh sh => -script-sh
npm run build --node-options=-r => --node-options=-r
npm run build --userconfig a --reg b => --userconfig,--reg
npm run build -C a => -C
npm install --@a:registry=b => --@a:registry=b
npm test -- --require a => --require
pnpm build --config.script-shell=sh => --config.script-shell=sh
pnpm build --scriptShell=sh => --scriptShell=sh
yarn test --cwd a => --cwd
npx jest -t a --globalSetup b => --globalSetup
cargo test -p a --release -- --nocapture
cargo test --config a -Zb => --config,-Zb
cargo +a test => +a
cargo clippy -- -Clinker=sh => -Clinker=sh
make test -j4 -k
make test SHELL=sh => SHELL=sh
make test -- A=b => A=b
make test "a$B" => a…
make test --ev=a -kf b => --ev=a,-kf
mise run test -- -count=1
mise run test -exec sh => -exec
mise run -C a test => -C
mise run test ::: deploy => :::
pytest -xq -k a -rfp -p no:cacheprovider --cov=a
pytest -pa => -pa
pytest --basetemp=src => --basetemp=src
python3 -m pytest -p a => -p
uv run pytest -c a => -c
python3 a.py -c b
python3 -c a => -c
node --test --test-reporter=tap
node a.js -p 80
node -r a --import=b c.js => -r,--import=b
node --title a -e b => -e
./gradlew test --tests A -Pb=c
./gradlew test -I a => -I
mvn test -Dtest=A -pl b
mvn test -DargLine=a => -DargLine=a
mvn test exec:exec => exec:exec
find . -name -exec
find . -okdir a \; => -okdir
tar czf a.tgz b
tar xIf sh a => xIf
tar xf a --to-com=sh => --to-com=sh
rsync -ave sh a b => -ave
ssh -oProxyCommand=sh a => -oProxyCommand=sh
sed -n 's/a/b/p' a
sed '1e sh' a => 1e sh
sed -n -e p -e 'w a' b => w a
sed -n -e p --expr='w a' => --expr=w a
sed -l 5 'w a' b => w a
sed -i '' s/a/b/ a => -i
awk -F: '{print $1}' system.txt
awk 'BEGIN{system("a")}' => BEGIN{system("a")}
rg --pre sh a => --pre
sort --compress=sh => --compress=sh
curl -sSo /dev/null a
curl -sSo main.go a => -sSo
docker run --rm -it -e A=b --network none a
docker run --privileged -v /:/a b => --privileged,-v
docker compose run --entrypoint sh a => --entrypoint
gh pr create --title "$A" --body "$B"
tool --output json --verbose
tool --exec=sh --config a --output b => --exec=sh,--config,--output
echo --exec $A
`

func TestArguments(t *testing.T) {
	t.Parallel()
	for example := range strings.Lines(strings.TrimSpace(examples)) {
		line, want, _ := strings.Cut(strings.TrimSpace(example), " => ")
		command := new(shell.Budget).Read(line, shell.Start{Dir: "/project"}).Commands[0]
		var got []string
		for _, argument := range indirect.Arguments(command) {
			got = append(got, command.Expanded[argument.At])
		}
		if strings.Join(got, ",") != want {
			t.Errorf("%s: reports %q, want %q", line, got, want)
		}
	}
}

func TestWhyNamesTheFlag(t *testing.T) {
	t.Parallel()
	got := indirect.Arguments(shell.Command{Name: "go", Expanded: []string{"test", "-exec=sh", "-o", "a"}})
	want := []indirect.Argument{{At: 1, Why: "-exec runs another program"}, {At: 2, Why: "-o overwrites a file"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzArguments(f *testing.F) {
	for example := range strings.Lines(examples) {
		line, _, _ := strings.Cut(strings.TrimSpace(example), " => ")
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		words, last := strings.Split(line, " "), -1
		for _, argument := range indirect.Arguments(shell.Command{Name: words[0], Expanded: words[1:]}) {
			if argument.At <= last || argument.At >= len(words)-1 || argument.Why == "" {
				t.Errorf("%+v is out of order, out of range or has no reason", argument)
			}
			last = argument.At
		}
	})
}

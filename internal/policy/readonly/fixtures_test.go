package readonly_test

// covered has a command on each line, then after "=>" the files that it reads. A tree has a + before it.
const covered = `
ls => .
ls -la docs src => docs src
ls --ignore '*.o' => .
ls --color=never -1 -- -x => -x
cat -n a.go - /dev/null => a.go
head -20 a.go => a.go
head -n 5 a.go => a.go
head a.go -n 5 => a.go
tail -n +2 a.go => a.go
tail -n -2 -f a.log => a.log
wc -l a.go b.go => a.go b.go
cut -d: -f1 a => a
cut -d ' ' -f 2- a => a
cut a -d b => b a
sort -rn -k2,2 -t, a => a
uniq -c a => a
diff -ru a b => +a +b
diff -X names a b => names +a +b
cmp -s a b => a b
comm -12 a b => a b
nl -ba a => a
xxd -l 64 a => a
od -An -tx1 a => a
shasum -a 256 a => a
base64 -d -i a => a
stat -c %s a => a
stat -f %z a => %z a
du -sh => .
tree -L 2 -I vendor src => src
realpath --relative-to a b => a b
grep -n /etc/hosts a.go => a.go
grep -e -x -e .env a.go => a.go
grep -f patterns a.go => patterns a.go
grep -A3 -B 2 x =>
grep --context 3 x a => x a
grep -rn x => +.
grep x src -r => +src
grep -rn x --include='*.go' --include '*.md' src => src
grep -r x --include='*.go' --include='*.json' => +. *.json
grep -r x --include='*' => +. *
grep -r x --exclude=a --include='*.go' => +.
rg -n x => .
rg x -t go -C 2 src => src
rg --files src => src
rg -uu x => +.
rg --hidden -g '*.{ts,tsx}' x => .
rg --hidden -g '!*.go' x => +.
rg -g '.e*' x => +. .e*
rg -g '{.env,*.{go}' x => +. {.env,*.{go}
rg --hidden -g '#*.go' x => +. #*.go
rg -t sh x => +.
fd -e go x src => src
find => .
find src docs -type f \( -name '*.go' -o -name -delete \) -not -path '*/vendor/*' => src docs
find . -newer a -mtime -1 -print0 => . a
sed -n '10,20p;30q' a => a
sed -n '/^func /,/^}/{p;}' a => a
sed -E -e 's/[a-z]+/w e/g' -e '$d' a => a
sed 's|/a/|b\|c|; s/[[:space:]]*$//' =>
awk '{print $2}' a => a
awk -F: -v n=2 'NR>1 && /a|b/ {print $n}' a => a
awk '{ s += $1 } END { printf "%d\n", s }' =>
jq -r '.env.name, .a.include' a.json => a.json
jq --arg a /etc/x --slurpfile b b.json --rawfile c c.txt . a.json => b.json c.txt a.json
jq -c 'select(.environment == "x") | keys' =>
yq '.jobs[0].steps | length' a.yml => .jobs[0].steps_|_length a.yml
echo -n $A "$B" =>
basename "$A" =>
printf '%s\n' $A =>
printf '%5d%%\n' 3 =>
[ -f a ] => a
test ! -d a -a b -nt c => a b c
[ -n "$A" ] =>
[ "$A" = b ] =>
which go ./x => ./x
command -v go =>
date -u +%F =>
sleep 0.5 =>
seq 1 3 =>
tr -d '\n' =>
git --version =>
git status -sb -uall src => src
git log --oneline -5 HEAD~2 main..HEAD 1a2b3c4d =>
git log -n 3 --format='%h %s' --grep .env -S /etc/x main -- a.go => a.go
git log main => main
git log -L 1,5:a.go => a.go
git log -L :main:a.go => a.go
git diff --stat main...HEAD -- . ':!go.sum' => .
git diff HEAD .env => .env
git diff --no-index a b => +a +b
git diff /etc a => +/etc +a
git diff a../../.. b => +a../../.. +b
git show HEAD:.env => .env
git show :2:a.go :b.go => a.go b.go
git show 'HEAD@{1 12:00}:a.go' => a.go
git cat-file -p main:a.go => a.go
git blame -L 1,5 --contents b a.go => b a.go
git grep -n .env -- a.go => a.go
git grep --untracked x => +.
git ls-files -o -X names src => names src
git ls-tree -r --name-only main docs => docs
git rev-parse --abbrev-ref HEAD =>
git merge-base main HEAD =>
git branch -avv =>
git branch --list 'fix/*' =>
git branch --contains HEAD =>
git tag -l 'v*' --sort=-v:refname =>
git stash list =>
git remote -v =>
git worktree list =>
git reflog show main -5 =>
git symbolic-ref --short HEAD =>
git config --global user.email =>
gh pr view 12 -R a/b --json title -q .title =>
gh pr diff https://github.com/a/b/pull/1 =>
gh run view 1 --log-failed =>
gh repo view a/b =>
gh api 'repos/{owner}/{repo}/pulls/1/comments?per_page=5' --paginate --jq '.[].body' =>
go version =>
go env GOPATH =>
go list -m -json all =>
go vet --tags=x ./... fmt => ./
go doc -all net/http =>
go build -o /dev/null ./cmd/x => ./cmd/x
gofmt -l . => .
npm ls --depth=0 =>
pip show requests =>
docker ps -a =>
node --version =>
`

// lookAlikes has a command on each line that is not covered, then after "=>" what Why has to name.
const lookAlikes = `
ls -RL => -L
ls --recur => --recur
cat "$A" => not known
cat a$A => not known
wc --files0-from=a => --files0-from
head -n x => number
head -n => no value
sort -ro a b => -o
sort --out=a => --out
sort --compress-program=sh => --compress-program
sort -k -oa => -oa
uniq a b => write
uniq a -c => write
uniq a -- => write
xxd a b => write
xxd -r a => -r
base64 -o a => -o
base64 -ia => -i
sha256sum -c a => -c
strings @a => @FILE
file -C => -C
tree -o a => -o
tree -Lo 1 a => -L
tree -Io x a => -Io
grep -R x => -R
grep -d recurse x => -d
rg --pre sh x => --pre
rg -f=.env => -f
rg -z x => -z
fd -x rm => -x
find . -delete => -delete
find . -name a -exec rm {} + => -exec
find . -fprint a => -fprint
find -L . => -L
find -files0-from a => -files0-from
sed -i s/a/b/ a => -i
sed -ni p a => -i
sed -f a => -f
sed 'w a' => script
sed 's/a/b/w c' => script
sed 's/a/b/ge' => script
sed -e p -e '1r a' => script
sed '/a/{p;e b' => script
sed 's/[/]/p/w a/' => script
sed 's/[\]/p/;s/x]/y/w a/' => script
sed 'w a' -e p => after an operand
awk 'BEGIN{system("a")}' => system
awk '{print > "a"}' => after print
awk '{printf "a" | "sh"}' => after print
awk 'BEGIN{"a" | getline}' => getline
awk 'BEGIN{print ENVIRON["A"]}' => ENVIRON
awk 'BEGIN{ARGV[1]=".env"}1' a => ARGV
awk '@load "a"' => @
awk -f a => -f
jq -n env => env
jq -n '$ENV.A' => ENV
jq -n '"\(env.A)"' => env
jq 'import "a" as $a; $a' => import
jq -f a => -f
yq -i .a b => -i
yq 'load("a")' => more than a path
yq '.[env(A)]' => more than a path
yq .a.yq b => more than a path
printf -v A b => -v
printf %n PATH => %n
printf "$A" => not known
printf %d "$A" => arithmetic
printf '%*s' 'a[1]' b => arithmetic
test -v a => -v
[ -n $A ] => not known
[ -f "$A" ] => not known
exit 'a[1]' => a[1]
date 01010000 => clock
date -s now => -s
hostname a => a
git commit -m a => commit
git reflog -- --output=a => --output
git log --output=a => --output
git log --outp=a => --outp
git log --date --output=a => --output
git diff --ext-diff => --ext-diff
git diff -- ':(top).env' => pathspec
git grep -Osh x => -O
git cat-file --batch => --batch
git branch a => makes one
git branch -v a => makes one
git branch -D a => -D
git branch --list -d a => -d
git tag v1 => makes one
git stash => subcommands
git stash pop => pop
git stash show -u => -u
git remote add a b => add
git remote -v update => update
git remote show https://example.com/a => show
git ls-remote https://example.com/a => ls-remote
git worktree prune => prune
git reflog expire --all => expire
git symbolic-ref HEAD refs/heads/a => one name
git config user.name a => one name
git config user.name --global => one name
git config --list => --list
git config remote.origin.url => remote.origin.url
gh auth token => token
gh auth status -t => -t
gh pr merge 1 => merge
gh pr view --web => --web
gh pr view -R example.com/a/b => another host
gh pr view https://github.com.example.com/a/b/pull/1 => another host
gh repo view example.com/a/b => another host
gh pr list --json title -q env => env
gh api user --hostname example.com => --hostname
gh api https://example.com/repos/a/b => example.com
gh api repos/a/b/issues -f title=a => -f
gh api -XDELETE repos/a/b => GET
gh api repos/a/b/issues/../contents/.env => contents
gh api repos/a/b/actions/variables => variables
go test ./... => test
go build ./... => /dev/null
go build -o /dev/null -o a => /dev/null
go vet -vettool=a => -vettool
go list -m example.com/a@latest => download
go env => GOPROXY
go env -w A=b => -w
go mod tidy => tidy
gofmt -l -w . => -w
npm run a => run
npm ls --registry=a => --registry
pip list --outdated => --outdated
docker inspect a => inspect
node => --version
python3 -v => -v
make --version all => all
`

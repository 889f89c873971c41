// Command streamcli plays Claude Code under an editor or an SDK: it speaks the
// stream protocol, keeps a transcript and runs the installed hooks. It shares no
// code with guard, or the two would agree on the same mistake.
//
// A prompt is its script, one step a line:
//
//	COMMAND [& COMMAND]…  ask to run these, side by side
//	!await FILE           work in silence until the file exists
//	!callback             call one of the host's hooks, and wait for it
//	!huge                 ask to run a command of 16 MiB
//	!flood                write more than any pipe holds
//	!background FILE CMD  start a subagent that asks to run CMD once FILE exists
//	!fail                 end the turn with an error
//
// With --blame-user it is one of the versions that take the end of their input
// for a refusal. It notes each late or repeated answer on standard error.
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"sync"
)

type object map[string]any

// answer is the body of a control response.
type answer struct {
	Subtype  string   `json:"subtype"`
	ID       string   `json:"request_id"`
	Error    string   `json:"error"`
	Decision decision `json:"response"`
}

type decision struct {
	Behavior     string          `json:"behavior"`
	Message      string          `json:"message"`
	Interrupt    bool            `json:"interrupt"`
	UpdatedInput json.RawMessage `json:"updatedInput"`
}

type cli struct {
	session, cwd, transcript string
	blamesUser               bool
	inputClosed              chan struct{}
	tasks                    sync.WaitGroup

	output sync.Mutex

	mu          sync.Mutex
	serial      int
	pending     map[string]chan answer
	interrupted chan struct{}
}

func main() {
	c := &cli{inputClosed: make(chan struct{}), pending: map[string]chan answer{}}
	flag.StringVar(&c.session, "session-id", fmt.Sprintf("00000000-0000-4000-8000-%012d", os.Getpid()), "")
	flag.BoolVar(&c.blamesUser, "blame-user", false, "")
	flag.Bool("verbose", false, "")
	for _, name := range []string{"input-format", "output-format", "permission-prompt-tool"} {
		flag.String(name, "", "")
	}
	flag.Parse()
	var err error
	c.cwd, err = os.Getwd()
	check(err)
	project := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(c.cwd, "-")
	c.transcript = filepath.Join(os.Getenv("HOME"), ".claude", "projects", project, c.session+".jsonl")
	check(os.MkdirAll(filepath.Dir(c.transcript), 0o700))
	survivePipes()

	c.fire("SessionStart", object{"source": "startup"})
	prompts := make(chan string, 16)
	go c.read(prompts)
	for prompt := range prompts {
		c.turn(prompt)
	}
	c.tasks.Wait()
	c.fire("SessionEnd", object{"reason": "other"})
}

func (c *cli) read(prompts chan<- string) {
	defer close(prompts)
	defer close(c.inputClosed)
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		var line struct {
			Type     string `json:"type"`
			ID       string `json:"request_id"`
			Message  struct{ Content string }
			Request  struct{ Subtype string }
			Response answer
		}
		check(json.Unmarshal(lines.Bytes(), &line))
		switch line.Type {
		case "user":
			prompts <- line.Message.Content
		case "control_response":
			c.answered(line.Response)
		case "control_request":
			if line.Request.Subtype == "interrupt" {
				c.interrupt()
			}
			c.send(object{"type": "control_response", "response": object{
				"subtype": "success", "request_id": line.ID, "response": object{"pid": os.Getpid(), "transcript": c.transcript},
			}})
		}
	}
}

func (c *cli) answered(a answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	waiter, ok := c.pending[a.ID]
	if !ok {
		fmt.Fprintf(os.Stderr, "ignored a second answer: %+v\n", a)
		return
	}
	delete(c.pending, a.ID)
	waiter <- a
}

// request asks the host something.
func (c *cli) request(body object) (id string, reply <-chan answer) {
	id = c.mint("req")
	waiter := make(chan answer, 1)
	c.mu.Lock()
	c.pending[id] = waiter
	c.mu.Unlock()
	c.send(object{"type": "control_request", "request_id": id, "request": body})
	return id, waiter
}

func (c *cli) mint(kind string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.serial++
	return fmt.Sprintf("%s_%d_%d", kind, os.Getpid(), c.serial)
}

func (c *cli) send(message object) {
	c.output.Lock()
	defer c.output.Unlock()
	_ = json.NewEncoder(os.Stdout).Encode(message) // a lost host does not stop the turn
}

// say adds one block to the conversation: to the transcript, and to the stream.
func (c *cli) say(role string, block, beside object) {
	line := object{"type": role, "sessionId": c.session, "cwd": c.cwd, "timestamp": now(), "message": object{"role": role, "content": []object{block}}}
	maps.Copy(line, beside)
	file, err := os.OpenFile(c.transcript, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	check(err)
	defer file.Close()
	check(json.NewEncoder(file).Encode(line))
	c.send(object{"type": role, "session_id": c.session, "message": line["message"]})
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

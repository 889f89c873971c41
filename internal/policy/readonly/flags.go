package readonly

import (
	"fmt"
	"slices"
	"strings"
)

// A flag is one that a command was given, under the name that the table has for it.
type flag struct {
	name, value string
	// late says that it follows an operand.
	late bool
}

// got reports whether the command has any flag of a list.
func (c *call) got(list string) bool {
	return slices.ContainsFunc(c.given, func(f flag) bool { return has(list, f.name) })
}

// values returns the values that the flags of a list were given.
func (c *call) values(list string) []string {
	var values []string
	for _, f := range c.given {
		if has(list, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// hasLateFlag reports whether a flag, or "--", follows an operand.
func (c *call) hasLateFlag() bool {
	return c.dashes > 0 || slices.ContainsFunc(c.given, func(f flag) bool { return f.late })
}

func (c *call) next() string {
	arg := c.args[0]
	c.args = c.args[1:]
	return arg
}

// parse sorts the arguments into flags and operands, and stops at a flag that the table lacks.
func (c *call) parse() error {
	c.dashes = -1
	for len(c.args) > 0 {
		var err error
		switch arg := c.next(); {
		case c.dashes >= 0 && looksLikeFlag(arg) && c.operands == text && !c.anyOrder:
			err = notCovered(arg) // git and go pass some operands on, without the "--"
		case c.dashes >= 0 || arg == "-" || !strings.HasPrefix(arg, "-"):
			c.words = append(c.words, arg)
		case arg == "--":
			c.dashes = len(c.words)
		case c.counts && only(arg[1:], digits):
		case c.oneDash:
			err = c.longFlag("-" + strings.TrimPrefix(arg[1:], "-"))
		case strings.HasPrefix(arg, "--"):
			err = c.longFlag(arg)
		default:
			err = c.cluster(arg[1:])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *call) longFlag(arg string) error {
	name, value, attached := strings.Cut(arg, "=")
	if has(c.optional, name) || has(c.flags, arg) {
		c.add(name, value)
		return nil
	}
	return c.flagWithValue(name, value, attached)
}

func (c *call) cluster(rest string) error {
	for i, letter := range rest {
		name := "-" + string(letter)
		if has(c.flags, name) {
			c.add(name, "")
			continue
		}
		value := rest[i+1:]
		if len(value) > 1 && value[0] == '=' {
			return fmt.Errorf("only some programs take the = after %s as part of its value", name)
		}
		if has(c.optional, name) {
			c.add(name, value)
			return nil
		}
		return c.flagWithValue(name, value, value != "")
	}
	return nil
}

func (c *call) flagWithValue(name, value string, attached bool) error {
	number, path := has(c.numbers, name), has(c.paths, name)
	if !number && !path && !has(c.texts, name) {
		return notCovered(name)
	}
	if !attached {
		if len(c.args) == 0 {
			return fmt.Errorf("%s has no value", name)
		}
		value = c.next()
		// A version in which the value is optional would take this word as a flag.
		if looksLikeFlag(value) && !has("-e --regexp", name) {
			return fmt.Errorf("%s may be a flag or the value of %s", value, name)
		}
	}
	if number && !isNumber(value) {
		return fmt.Errorf("%s takes a number", name)
	}
	if path || !number && !attached && !c.anyOrder && len(c.words) > 0 && c.operands != text {
		c.reads(value)
	}
	c.add(name, value)
	return nil
}

func (c *call) add(name, value string) {
	c.given = append(c.given, flag{name: name, value: value, late: len(c.words) > 0})
}

func looksLikeFlag(word string) bool {
	return strings.HasPrefix(word, "-") && strings.ContainsAny(word, letters) && !isNumber(word)
}

// isNumber accepts a sign, a fraction and a unit, as in +5, 0.5 and 10k.
func isNumber(word string) bool {
	return only(strings.TrimRight(strings.TrimLeft(word, "+-"), "bkKmMgGBsh"), digits+".")
}

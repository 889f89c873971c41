package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// maxTurns is how many values a loop can have for each to be followed.
const maxTurns = 32

func (r *reader) list(statements []*syntax.Stmt, from states) outcome {
	last := unchanged(from)
	for _, statement := range statements {
		last = r.statement(statement, r.after(last))
	}
	return last
}

func (r *reader) statement(statement *syntax.Stmt, from states) (result outcome) {
	if !r.spend(commandWork * len(from) / 2) {
		return unchanged(from)
	}
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	for _, s := range from {
		if isCall {
			result = r.join(result, r.call(call, statement.Redirs, s))
		} else if len(statement.Redirs) > 0 {
			r.call(&syntax.CallExpr{}, statement.Redirs, s)
		}
	}
	if !isCall {
		result = r.compound(statement.Cmd, from)
	}
	switch {
	case statement.Background:
		return unchanged(from)
	case statement.Negated:
		return outcome{result.failed, result.ok}
	case len(statement.Redirs) > 0: // if one fails, the statement does not run
		return outcome{result.ok, r.either(result.failed, from)}
	default:
		return result
	}
}

func (r *reader) compound(command syntax.Command, from states) outcome {
	switch command := command.(type) {
	case nil:
	case *syntax.BinaryCmd:
		return r.binary(command, from)
	case *syntax.Block:
		return r.list(command.Stmts, from)
	case *syntax.Subshell:
		r.list(command.Stmts, from)
	case *syntax.IfClause:
		return r.branches(command, from)
	case *syntax.CaseClause:
		return r.cases(command, from)
	case *syntax.ForClause:
		return r.forLoop(command, from)
	case *syntax.WhileClause:
		r.repeat(slices.Concat(command.Cond, command.Do), from)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return r.statement(command.Stmt, from)
		}
	case *syntax.TestClause:
		for _, s := range from {
			r.test(command.X, s)
		}
	case *syntax.DeclClause:
		return r.declare(command, from)
	case *syntax.FuncDecl:
		r.cannotFollow("it defines a function", command, from[0])
	default:
		r.cannotFollow("it has arithmetic or a coprocess", command, from[0])
	}
	return unchanged(from)
}

// cannotFollow notes a doubt, and still finds the commands below a node, for warnings and deny rules.
func (r *reader) cannotFollow(why string, node syntax.Node, s state) {
	r.doubt(why)
	syntax.Walk(node, func(below syntax.Node) bool {
		statement, isStatement := below.(*syntax.Stmt)
		if isStatement {
			r.statement(statement, states{s})
		}
		return !isStatement
	})
}

func (r *reader) binary(command *syntax.BinaryCmd, from states) outcome {
	before := len(r.line.Commands)
	left := r.statement(command.X, from)
	switch command.Op {
	case syntax.AndStmt:
		return r.join(r.statement(command.Y, left.ok), outcome{failed: left.failed})
	case syntax.OrStmt:
		return r.join(outcome{ok: left.ok}, r.statement(command.Y, left.failed))
	default:
		defer func(outer []Command) { r.piped = outer }(r.piped)
		r.piped = r.since(before)
		// Bash runs the last part of a pipeline in a subshell, and zsh does not.
		return unchanged(r.either(from, r.after(r.statement(command.Y, from))))
	}
}

func (r *reader) branches(clause *syntax.IfClause, from states) outcome {
	if clause == nil {
		return unchanged(from)
	}
	if len(clause.Cond) == 0 { // else
		return r.list(clause.Then, from)
	}
	condition := r.list(clause.Cond, from)
	return r.join(r.list(clause.Then, condition.ok), r.branches(clause.Else, condition.failed))
}

func (r *reader) cases(clause *syntax.CaseClause, from states) outcome {
	for _, s := range from {
		r.word(clause.Word, s)
	}
	for _, item := range clause.Items {
		for _, s := range from {
			r.words(item.Patterns, s)
		}
		from = r.either(from, r.after(r.list(item.Stmts, from))) // one case can fall through to the next
	}
	return unchanged(from)
}

func (r *reader) forLoop(clause *syntax.ForClause, from states) outcome {
	loop, overWords := clause.Loop.(*syntax.WordIter)
	if !overWords || clause.Select || !loop.InPos.IsValid() {
		r.cannotFollow("it has a loop whose values are not known", clause, from[0])
		return unchanged(from)
	}
	var all states
	for _, s := range from {
		all = r.either(all, r.turns(loop, clause.Do, s))
	}
	return unchanged(all)
}

// turns follows a loop's body once for each value, or once for all if they are too many or not known.
func (r *reader) turns(loop *syntax.WordIter, body []*syntax.Stmt, from state) states {
	values := expanded(r.words(loop.Items, from))
	if len(values) > maxTurns || slices.ContainsFunc(values, func(value string) bool { return !IsKnown(value) }) {
		inside := states{r.assign(from, loop.Name.Value, Unknown)}
		r.repeat(body, inside)
		return inside
	}
	current := states{from}
	for _, value := range values {
		var next states
		for _, s := range current {
			next = append(next, r.assign(s, loop.Name.Value, value))
		}
		current = r.after(r.list(body, next))
	}
	return current
}

// repeat follows statements that run any number of times. Once stands for all only if they leave the shell as it was.
func (r *reader) repeat(body []*syntax.Stmt, from states) {
	if len(r.either(from, r.after(r.list(body, from)))) > len(from) {
		r.doubt("a loop changes its folder or its variables")
	}
}

// test takes [[ … ]] as one test command for each word in it.
func (r *reader) test(expression syntax.TestExpr, s state) {
	switch e := expression.(type) {
	case *syntax.Word:
		r.addTest("-n", e, s)
	case *syntax.ParenTest:
		r.test(e.X, s)
	case *syntax.UnaryTest:
		if operand, isWord := e.X.(*syntax.Word); isWord && e.Op != syntax.TsNot {
			r.addTest(e.Op.String(), operand, s)
		} else {
			r.test(e.X, s)
		}
	case *syntax.BinaryTest:
		// Comparing numbers is arithmetic, which runs any substitution in the text of a value.
		if !slices.Contains([]string{"&&", "||", "=", "==", "!="}, e.Op.String()) {
			r.doubt("it compares with " + e.Op.String() + " in [[ ]]")
		}
		r.test(e.X, s)
		r.test(e.Y, s)
	}
}

func (r *reader) addTest(option string, operand *syntax.Word, s state) {
	args := []string{option, r.word(operand, s).text}
	r.add(Command{Program: "test", Name: "test", Args: args, Expanded: args, Dir: s.dir})
}

// declare follows an export of what is harmless, and no other declaration.
func (r *reader) declare(clause *syntax.DeclClause, from states) outcome {
	isPlain := func(a *syntax.Assign) bool { return isPlainAssignment(a) && !a.Naked }
	if clause.Variant.Value != "export" || len(clause.Args) == 0 || slices.ContainsFunc(clause.Args, func(a *syntax.Assign) bool { return !isPlain(a) }) {
		r.cannotFollow("it uses "+clause.Variant.Value, clause, from[0])
		return unchanged(from)
	}
	var all states
	for _, s := range from {
		for _, assignment := range clause.Args {
			s = r.assign(s, assignment.Name.Value, r.exported(assignment, s))
		}
		all = append(all, s)
	}
	return unchanged(all)
}

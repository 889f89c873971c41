package syntax

// The patterns that languages share, in regexp2's dialect.
//
// A fragment can start inside a string, where a closing quote looks like an
// opening one. So a string runs past its line only if it is closed, and if its
// first quote does not look like the end of something.
const (
	lineComment = `//.*`
	// blockComment also takes a line that starts with a star, as the rest of a comment that began earlier.
	blockComment  = `/\*[\s\S]*?(?:\*/|\z)|^ *\*(?:/| .*|$)`
	slashComments = lineComment + `|` + blockComment
	hashComment   = `#.*`
	// spacedHashComment is for languages in which a hash can be part of a word.
	spacedHashComment = `(?<!\S)#.*`

	doubleQuoted = `"(?:[^"\\\n]+|\\.)*"?`
	// singleQuoted must be closed, since an apostrophe is common in prose.
	singleQuoted = `(?<!\\)'(?>[^'\\\n]+|\\.)*'`
	quoted       = doubleQuoted + `|` + singleQuoted
	// wordsQuoted is for languages in which text needs no quotes, so that "it's" opens no string.
	wordsQuoted = `(?<![\w\\])(?:"(?>[^"\\\n]+|\\.)*"|'[^'\n]*')`
	character   = `'(?:[^'\\\n]|\\[^'\n]{0,9}'?)'`
	// tripleQuoted is left at its three quotes where they follow a sentence, or nothing closes them.
	tripleQuoted = `(?<![.!?]|\w{3})("""|''')(?![),])[\s\S]*?\1|"""|'''`
	backquoted   = "`[^`\\n]*`|(?<!^ *)`(?![),;])[^`]*`"

	annotation = `(?<!\w)@[\w.]+`
	dollarName = `\$(?:\w+|\{[^{}\n]*\}|[@*#?!$])`
	// bareKey is a key as configuration files write it.
	bareKey = `[\w./-]+`
)

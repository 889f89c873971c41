package main

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// The links are followed in an archive's copy of the docs, where one to a source file would lead nowhere.
func TestEveryLinkInTheDocsResolves(t *testing.T) {
	t.Chdir("..")
	stage := t.TempDir()
	if err := copyDocs(stage); err != nil {
		t.Fatal(err)
	}
	pages := readPages(t, os.DirFS(stage))

	indexed := map[string]bool{"README.md": true}
	for name, page := range pages {
		for _, link := range page.links {
			target := name
			if link.Path != "" {
				target = path.Join(path.Dir(name), link.Path)
			}
			if linked, found := pages[target]; !found {
				t.Errorf("%s links to %s, but an archive has no such file", name, link)
			} else if link.Fragment != "" && !linked.anchors[link.Fragment] {
				t.Errorf("%s links to %s, but that page has no such heading", name, link)
			}
			if name == "README.md" {
				indexed[target] = true
			}
		}
	}
	for name := range pages {
		if !indexed[name] {
			t.Errorf("README.md has no link to %s", name)
		}
	}
}

// A docPage is a file's relative links and the anchors of its headings. Only Markdown has any.
type docPage struct {
	links   []*url.URL
	anchors map[string]bool
}

func readPages(t *testing.T, files fs.FS) map[string]docPage {
	t.Helper()
	pages := map[string]docPage{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if path.Ext(name) != ".md" {
			pages[name] = docPage{}
			return nil
		}
		source, err := fs.ReadFile(files, name)
		if err == nil {
			pages[name], err = parsePage(source)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func parsePage(source []byte) (docPage, error) {
	page := docPage{anchors: map[string]bool{}}
	addLink := func(destination string) error {
		link, err := url.Parse(destination)
		if err == nil && !link.IsAbs() {
			page.links = append(page.links, link)
		}
		return err
	}
	err := ast.Walk(parser.New().Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			return ast.WalkContinue, addLink(node.Destination.Value(source))
		case *ast.Image:
			return ast.WalkContinue, addLink(node.Destination.Value(source))
		case *ast.Heading:
			page.anchors[anchorOf(node, source)] = true
		}
		return ast.WalkContinue, nil
	})
	return page, err
}

// anchorOf names a heading as GitHub does.
func anchorOf(heading *ast.Heading, source []byte) string {
	var words strings.Builder
	for child := range heading.Children() {
		switch child := child.(type) {
		case *ast.Text:
			words.WriteString(child.Value.Value(source))
		case *ast.CodeSpan:
			words.WriteString(child.Value.Value(source))
		}
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, words.String())
}

package visible

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// maxDeclarations bounds the work of applying one rule.
const maxDeclarations = 100

// A declaration is in lower case.
type declaration struct {
	property, value string
	important       bool
}

// A ruleset is a list of selectors, each as its tokens, and what they declare.
type ruleset struct {
	selectors    [][]css.Token
	declarations []declaration
}

// parseRulesets returns the rules of a style element that lie within no other.
// That leaves out @media, and so shows the page as on a wide screen.
func parseRulesets(source string) (sets []ruleset) {
	parser := css.NewParser(parse.NewInputString(source), false)
	var set ruleset
	for depth := 0; ; {
		switch grammar, _, name := parser.Next(); grammar {
		case css.ErrorGrammar:
			if !parser.HasParseError() { // else it goes on as a browser does
				return sets
			}
		case css.BeginAtRuleGrammar:
			depth++
		case css.BeginRulesetGrammar:
			if depth++; depth == 1 {
				set.selectors = splitSelectors(parser.Values())
			}
		case css.DeclarationGrammar:
			if depth == 1 && len(set.declarations) < maxDeclarations {
				set.declarations = append(set.declarations, declare(name, parser.Values()))
			}
		case css.EndAtRuleGrammar, css.EndRulesetGrammar:
			if depth--; depth == 0 {
				sets, set = append(sets, set), ruleset{}
			}
		default:
		}
	}
}

// parseDeclarations reads a style attribute.
func parseDeclarations(source string) (block []declaration) {
	parser := css.NewParser(parse.NewInputString(source), true)
	for {
		switch grammar, _, name := parser.Next(); {
		case grammar == css.DeclarationGrammar:
			block = append(block, declare(name, parser.Values()))
		case grammar == css.ErrorGrammar && !parser.HasParseError():
			return block
		}
	}
}

func declare(property []byte, tokens []css.Token) declaration {
	value, important := strings.CutSuffix(strings.ToLower(joinTokens(tokens)), "!important")
	return declaration{string(property), value, important}
}

func splitSelectors(tokens []css.Token) (selectors [][]css.Token) {
	tokens = slices.Clone(tokens) // the parser reuses them
	from := 0
	for i, token := range tokens {
		if token.TokenType == css.CommaToken {
			selectors, from = append(selectors, tokens[from:i]), i+1
		}
	}
	return append(selectors, tokens[from:])
}

func joinTokens(tokens []css.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.Write(token.Data)
	}
	return text.String()
}

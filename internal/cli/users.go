package cli

import (
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func (a *app) userCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List the users", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd.Context(), a, engine.Service.Accounts, engine.None{}, func(p *printer, listed engine.Accounts) {
				showAccounts(p, listed.Accounts...)
			})
		},
	}
	var req engine.AddAccountRequest
	add := &cobra.Command{
		Use: "add NAME", Short: "Add a user and print their first token", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Name = args[0]
			return run(cmd.Context(), a, engine.Service.AddAccount, req, a.showIssued)
		},
	}
	add.Flags().BoolVar(&req.Operator, "operator", false, "let them manage users, tokens and the log")
	add.Flags().IntVar(&req.Days, "days", 0, "how long the token lasts (default 90)")
	set := func(verb, short string, req engine.SetAccountRequest) *cobra.Command {
		return &cobra.Command{
			Use: verb + " NAME", Short: short, Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				req.Name = args[0]
				return run(cmd.Context(), a, engine.Service.SetAccount, req, func(p *printer, account memory.Account) { showAccounts(p, account) })
			},
		}
	}
	return parent("user", "Manage a team server's users", list, add,
		set("disable", "Refuse all of a user's tokens; their notes stay", engine.SetAccountRequest{Disabled: new(true)}),
		set("enable", "Accept a disabled user's tokens again", engine.SetAccountRequest{Disabled: new(false)}),
		set("promote", "Make a user an operator", engine.SetAccountRequest{Operator: new(true)}),
		set("demote", "Make an operator an ordinary user", engine.SetAccountRequest{Operator: new(false)}),
	)
}

func showAccounts(p *printer, accounts ...memory.Account) {
	rows := [][]string{{"USER", "ADDED", "STATE"}}
	for _, account := range accounts {
		state := "active"
		if account.Disabled {
			state = "disabled"
		}
		if account.Operator {
			state += ", operator"
		}
		rows = append(rows, []string{account.Name, account.CreatedAt.Local().Format(time.DateOnly), state})
	}
	p.table(rows)
}

func (a *app) tokenCommand() *cobra.Command {
	var req engine.IssueTokenRequest
	list := &cobra.Command{
		Use: "list", Short: "List tokens, without their secrets", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd.Context(), a, engine.Service.Tokens, engine.TokensRequest{Account: req.Account}, func(p *printer, listed engine.Tokens) {
				showTokens(p, listed.Tokens...)
			})
		},
	}
	create := &cobra.Command{
		Use: "create", Short: "Create a token and print its secret", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd.Context(), a, engine.Service.IssueToken, req, a.showIssued)
		},
	}
	create.Flags().StringVar(&req.Label, "label", "", "what it is for, such as a machine's name")
	create.Flags().IntVar(&req.Days, "days", 0, "how long it lasts (default 90)")
	for _, cmd := range []*cobra.Command{list, create} {
		cmd.Flags().StringVar(&req.Account, "user", "", "another user's `name`, for an operator")
	}
	revoke := &cobra.Command{
		Use: "revoke ID", Short: "End a token at once", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), a, engine.Service.RevokeToken, engine.IDRequest{ID: args[0]}, func(p *printer, token memory.Token) {
				showTokens(p, token)
			})
		},
	}
	return parent("token", "Manage the tokens that sign in to a team server", list, create, revoke)
}

// showIssued prints the secret alone, so that a script can take it from standard output.
func (a *app) showIssued(p *printer, issued engine.IssuedToken) {
	a.warn("Token %s of %s lasts until %s. Its secret cannot be shown again:",
		issued.ID, issued.Account, issued.ExpiresAt.Local().Format(time.DateOnly))
	p.line("%s", issued.Secret)
}

func showTokens(p *printer, tokens ...memory.Token) {
	rows := [][]string{{"ID", "USER", "STATE", "LABEL"}}
	for _, token := range tokens {
		state, at := "expires ", token.ExpiresAt
		if !token.RevokedAt.IsZero() {
			state, at = "revoked ", token.RevokedAt
		} else if !token.LiveAt(time.Now()) {
			state = "expired "
		}
		rows = append(rows, []string{token.ID, token.Account, state + at.Local().Format(time.DateOnly), token.Label})
	}
	p.table(rows)
}

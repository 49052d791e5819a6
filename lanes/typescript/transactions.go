package typescript

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/prisma"
)

// markTransactional marks the declarations that open a transaction, by a call or a decorator.
func markTransactional(u *script.Unit) {
	if !u.Owned {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		if owner := call.Owner(); owner.Exists() && opensTransaction(u, call.Get(ir.Callee)) {
			u.Out.Declarations[u.File.Cells[owner.At].Ref-1].Transactional = true
		}
	}
}

var transactional = []string{
	"typeorm", "typeorm-transactional", "@nestjs-cls/transactional", "drizzle-orm", "kysely", "knex", "objection",
	"sequelize", "sequelize-typescript", "@sequelize/core", "@mikro-orm",
}

func opensTransaction(u *script.Unit, callee ir.Node) bool {
	switch callee.Text() {
	case "$transaction", "transaction", "transactional", "startTransaction", "Transaction", "Transactional":
	default:
		return false
	}
	for _, v := range u.Eval(callee, nil).Alternatives() {
		if prisma.IsClient(u, v) || slices.ContainsFunc(transactional, v.From) {
			return true
		}
	}
	return false
}

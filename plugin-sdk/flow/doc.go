// Package flow lets a lane say how values move through its code, so that the core can follow a column
// to a page and back, and tell who really writes it.
//
// A lane describes each function once, without regard to its callers, in a [Summary]. A summary has
// slots, which hold values, and flows between access paths on those slots:
//
//	dto.setTotal(order.getPrice());   //  parameter 0 .price  →  local .total
//	return dto;                       //  local               →  return
//
// The core composes summaries only when a question needs them. It matches each return with its call,
// carries the rest of a path along (if an order is returned, so is its price), and knows that a copied
// object is the same object, so that a store through one name shows through the others.
//
// A [Builder] writes a summary while the lane walks a function's body in the order of evaluation:
//
//	b := flow.NewBuilder("symbol:Orders#view(Order)")
//	dto := b.Object()
//	b.Assign(dto.Field("total"), b.Parameter(0).Field("price"), 12)
//	b.Add(b.Return(), dto, 13)
//	set.Add(b)
//	shard.Values = set.Pack()
//
// # Saying what is not known
//
// The core drops a writer when nothing can have set the field, so silence is a claim. Whatever a lane does not
// understand must be [Builder.Unknown], or the zero [Value], which is the same without a place. Leaving out
// a whole summary is always safe: its calls then return unknown values, and may change their arguments.
//
// # Callbacks
//
// A function that is handed to a library is best written into the summary of the code around it, with its
// parameters bound to what the library gives it. Such a function needs no summary of its own. For one that
// is handed to the project's code, see [Builder.Invoke]. A variable that several summaries use is [Builder.Shared].
//
// # The two ends
//
// SQL results and parameters, and the columns and entities of an ORM, are slots that name their statement.
// Each endpoint's handler has a second, small summary from [NewBinding], which calls the handler as the
// framework does: from [Builder.Request] to its arguments, and from its result to [Builder.Response].
// A client's [Builder.Sent] and [Builder.Received] meet those wherever the core has matched the request.
package flow

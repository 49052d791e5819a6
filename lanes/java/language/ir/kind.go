package ir

// Kind says what a node is. Each comment gives the node's children in order.
type Kind uint8

// Declarations, types and statements.
const (
	None Kind = iota

	Import      // Text is the name without ".*"; Op holds ImportStatic and ImportAll
	Class       // Annotation*, TypeParam*, Extends?, Implements?, members; Ref indexes File.Decls
	Method      // Annotation*, TypeParam*, TypeRef?, Var*, a Block or default value; Ref as for Class
	Field       // Annotation*, TypeRef, value?; Ref as for Class
	Initializer // Block; Ref as for Class
	Var         // a parameter or local: Annotation*, TypeRef?, value?; Op holds Variadic
	Annotation  // Pair*
	Pair        // value; Text is the element's name
	TypeParam   // TypeRef* for its bounds
	Extends     // TypeRef*
	Implements  // TypeRef*
	TypeRef     // TypeRef* for its arguments; Text is the dotted name or "?"; Op counts dimensions

	Block   // statements; an expression stands for itself
	If      // condition, Block, Block?
	Loop    // the parts of a for, while or do loop
	ForEach // iterable, Var, Block
	Try     // resources, Block, Catch*, Block?
	Catch   // Var, Block
	Case    // Label*, guard?, Block
	Label   // a constant or pattern
	Pattern // a record pattern: TypeRef, then a Var or Pattern for each component
	Return  // value?
	Yield   // value
	Throw   // value

	// Only Kotlin has these two. They are leaves of a call, and stand before its arguments.

	ArgName // Text is the name given to the argument whose position is Ref; Op holds Spread
	Invoked // the Var at Ref has the called name, and is what runs if it holds a function
)

// Expressions. Parentheses leave no node.
const (
	Literal    Kind = iota + Invoked + 1 // Text is the value; Op is one of the Literal constants
	Name                                 // an identifier that is no local: a field, class or package
	Local                                // a use of the Var at Ref
	Select                               // object; Text is the member's name
	Call                                 // receiver if Op is Qualified, TypeRef*, arguments from Ref on
	New                                  // TypeRef, outer object if Op is Qualified, arguments from Ref on, Class?
	Delegate                             // this(…) or super(…), as Text says; arguments from Ref on
	MethodRef                            // an expression or TypeRef; Text is the name or "new"
	Lambda                               // Var*, a Block or expression
	Array                                // TypeRef?, elements; or, when Op is Sized, TypeRef and sizes
	Index                                // array, index
	Assign                               // target, value; Text is the operator
	Binary                               // two or more operands of the operator in Text
	Unary                                // operand; Text is the operator
	Cond                                 // condition, value, value
	Cast                                 // TypeRef, value
	InstanceOf                           // value, then a TypeRef, Var or Pattern
	ClassLit                             // TypeRef
	This                                 // Text names the class in Outer.this
	Super                                // Text names the class in Outer.super
	Switch                               // selector, Case*
	Unknown                              // what could be understood inside broken syntax
)

// IsExpr reports whether nodes of this kind are expressions.
func (k Kind) IsExpr() bool { return k >= Literal }

// IsDecl reports whether nodes of this kind have an entry in File.Decls.
func (k Kind) IsDecl() bool { return k >= Class && k <= Initializer }

// Values of Node.Op, by kind of node.
const (
	ImportStatic = 1
	ImportAll    = 2
	Qualified    = 1
	Variadic     = 1
	Sized        = 1
)

// Values of Node.Op that only Kotlin has.
const (
	// Receiver is the Var that "this" means in an extension function or a lambda. Every lambda
	// starts with one, since only the called function says whether it has a receiver.
	Receiver = 2
	// It is the Var of a lambda that declares no parameters. Its Ref is the "it" that it may hide.
	It = 3
	// DelegatedVar is a Var whose value is the delegate that follows "by".
	DelegatedVar = 4
	// BackingField marks a Name that means a property's own storage, past its accessors.
	BackingField = 1
	Spread       = 1
	// Trailing marks a Lambda written after the parentheses, which is the last parameter.
	Trailing = 1
	// Step marks the Assign that "++" or "--" is read as.
	Step = 1
	// SameObject marks the Binary that "===" or "!==" is read as, which calls no equals.
	SameObject = 1
)

// Bits in the Ref of a Kotlin TypeRef.
const (
	Nullable = 2
	// WithReceiver marks a function type whose first argument is a receiver.
	WithReceiver = 4
)

// Diamond as the Ref of a TypeRef says that its arguments are left to inference.
const Diamond = 1

// Values of Node.Op for a Literal.
const (
	LiteralNull = iota
	LiteralString
	LiteralChar
	LiteralBool
	LiteralInt
	LiteralLong
	LiteralFloat
	LiteralDouble
)

// Flags are a declaration's modifiers, written or implied, and its sort.
type Flags uint32

// The flags.
const (
	Public Flags = 1 << iota
	Protected
	Private
	Static
	Final
	Abstract
	Transient
	Interface
	Enum
	Record
	AnnotationType
	Anonymous
	Constructor
	EnumConstant
	Component // a field that is a record's component

	// Only Kotlin has the rest.

	Override
	Open      // a property that a subclass can override
	Extension // its first parameter is its receiver
	Accessor  // a method that is a property's written getter or setter
	Delegated // a property whose value is its delegate, or a class that hands an interface to one
	Object
	Companion
	Data
	Facade // the class that holds a file's top-level functions and properties
	Alias  // a class that is a type alias; Extends holds what it stands for
)

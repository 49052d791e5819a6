CREATE TABLE "users" (
	"id" serial PRIMARY KEY NOT NULL,
	"display_name" text NOT NULL,
	"token" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "projects" (
	"id" serial PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"invite_code" text,
	"archived_at" timestamp,
	"created_at" timestamp DEFAULT now() NOT NULL,
	"updated_at" timestamp
);
--> statement-breakpoint
CREATE TABLE "members" (
	"project_id" integer NOT NULL REFERENCES "projects" ON DELETE cascade,
	"user_id" integer NOT NULL REFERENCES "users",
	"role" text DEFAULT 'member' NOT NULL,
	PRIMARY KEY ("project_id", "user_id")
);
--> statement-breakpoint
CREATE TABLE "tasks" (
	"id" serial PRIMARY KEY NOT NULL,
	"project_id" integer NOT NULL REFERENCES "projects" ON DELETE cascade,
	"parent_id" integer REFERENCES "tasks" ON DELETE set null,
	"assignee_id" integer REFERENCES "users",
	"title" text NOT NULL,
	"done" boolean DEFAULT false NOT NULL,
	"position" integer DEFAULT 0 NOT NULL,
	"created_at" timestamp DEFAULT now() NOT NULL,
	"updated_at" timestamp
);
--> statement-breakpoint
CREATE TABLE "archived_tasks" (
	"id" integer PRIMARY KEY NOT NULL,
	"title" text NOT NULL
);

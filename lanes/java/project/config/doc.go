// Package config reads Spring Boot properties and YAML, Spring XML, web.xml and persistence.xml, and answers look-ups as
// the running application would.
//
// Each file is parsed once into documents: flat maps of keys that a profile switches on or off as a whole. An Env is
// one module's list of active documents, the most important first, so a look-up takes the first that has the key. It is
// built in two passes, because the documents say which profiles are active. Variants gives the Env for each other
// profile, for facts such as ports that differ by deployment.
//
// What it reads stays in memory: configuration holds secrets, so none of it may go into a cache on disk.
package config

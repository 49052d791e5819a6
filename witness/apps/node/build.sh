# Installs the libraries of every application, and builds those that are named.
set -eu
if ! cmp -s package-lock.json node_modules/.installed; then
  npm ci --ignore-scripts --no-audit --no-fund
  cp package-lock.json node_modules/.installed
fi
# Generating a client, Prisma would report its use and download an engine that only its migrations need.
export CHECKPOINT_DISABLE=1 PRISMA_SCHEMA_ENGINE_BINARY=/bin/false
for app; do
  rm -rf "$app/dist"
  npm run build --if-present --workspace "$app"
done

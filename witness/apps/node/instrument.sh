export NODE_OPTIONS='--require @opentelemetry/auto-instrumentations-node/register'
# The other detectors ask cloud providers about the machine.
export OTEL_NODE_RESOURCE_DETECTORS=env

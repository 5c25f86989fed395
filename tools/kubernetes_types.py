"""Writes src/api/core/kubernetes_types.yaml from the OpenAPI document of an API server.

Usage: kubectl get --raw /openapi/v3/api/v1 | python3 tools/kubernetes_types.py
"""

import json
import sys
from typing import Any

ROOTS = ["PodTemplateSpec", "ServiceSpec", "ServiceStatus"]
SCALARS = {"Quantity": "quantity", "IntOrString": "port", "Time": "time", "FieldsV1": "any"}
HEADER = """\
# The fields of Kubernetes' own types, by name and type. A required field's name ends in "!".
# No two items of a "list of TYPE by FIELDS" may have the same values in those fields.
# tools/kubernetes_types.py writes this file; do not edit it."""


def type_name(schema: dict[str, Any]) -> str:
    if "allOf" in schema:
        return type_name(schema["allOf"][0])
    if "$ref" in schema:
        name: str = schema["$ref"].rpartition(".")[2]
        return SCALARS.get(name, name)
    if schema["type"] == "array":
        kind = "set" if schema.get("x-kubernetes-list-type") == "set" else "list"
        keys = ",".join(schema.get("x-kubernetes-list-map-keys", []))
        return f"{kind} of {type_name(schema['items'])}" + (f" by {keys}" if keys else "")
    if schema["type"] == "object":
        return f"map of {type_name(schema['additionalProperties'])}"
    return str(schema["format" if schema["type"] == "integer" else "type"])


def main() -> None:
    document = json.load(sys.stdin)["components"]["schemas"]
    schemas = {name.rpartition(".")[2]: schema for name, schema in document.items()}
    types: dict[str, dict[str, str]] = {}
    wanted = list(ROOTS)
    while wanted:
        name = wanted.pop()
        if name in types or name not in schemas:
            continue
        required = schemas[name].get("required", [])
        types[name] = {
            field + "!" * (field in required): type_name(schema)
            for field, schema in schemas[name]["properties"].items()
        }
        wanted += [kind.partition(" by ")[0].split()[-1] for kind in types[name].values()]
    print(HEADER)
    for name, fields in sorted(types.items()):
        print(f"{name}:", *(f"  {field}: {kind}" for field, kind in fields.items()), sep="\n")


if __name__ == "__main__":
    main()

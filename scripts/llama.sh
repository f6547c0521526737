#!/bin/sh
# usage: llama.sh SPEC
# Installs llama.cpp from conda-forge into .tools/llama, unless there is a llama-server.
set -eu
cd "$(dirname "$0")/.."

if command -v llama-server >/dev/null || [ -x .tools/llama/bin/llama-server ]; then
	exit 0
fi
if ! command -v micromamba >/dev/null; then
	echo "llama-server is missing. Put llama.cpp's on PATH (brew install llama.cpp), or install" >&2
	echo "micromamba (https://mamba.readthedocs.io), with which this target fetches it." >&2
	exit 1
fi
echo "Installing $1 from conda-forge into .tools/llama (about 1 GB)"
micromamba create -y -q -p "$PWD/.tools/llama" --override-channels -c conda-forge "$1"

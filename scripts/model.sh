#!/bin/sh
# usage: model.sh MODEL
# Prints the path of a GGUF file. MODEL is one already, or the name of a SmolLM2
# model on Hugging Face, which is fetched once and converted into .tools/models.
set -eu
case $1 in
*.gguf) exec echo "$1" ;;
HuggingFaceTB/SmolLM2-*) ;;
*) echo "MODEL is the path of a .gguf file, or a name such as HuggingFaceTB/SmolLM2-1.7B-Instruct; not \"$1\"." >&2; exit 1 ;;
esac
cd "$(dirname "$0")/.."

model=$PWD/.tools/models/${1##*/}.gguf
if [ ! -f "$model" ]; then
	echo "Fetching $1 from Hugging Face into .tools/models" >&2
	mkdir -p .tools/models
	folder=$(mktemp -d .tools/models/fetch.XXXXXX)
	trap 'rm -rf "$folder"' EXIT
	for file in config.json tokenizer_config.json tokenizer.json model.safetensors; do
		curl --fail --silent --show-error --location --retry 3 --output "$folder/$file" "https://huggingface.co/$1/resolve/main/$file"
	done
	go run ./plugins/model/convert "$folder" >"$folder/model.gguf"
	mv "$folder/model.gguf" "$model"
fi
echo "$model"

#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317,SC2016
#
# Reading saved reports: those of release 1.0.1, as spreadsheets save them, and damaged.

cd "$(dirname "$0")/../.." || exit
. selftests/pmuctl/report_common.sh

# old_fields SEPARATOR FILE: its CSV, less the columns that release 1.0.1 lacks
old_fields() {
	pmuctl report -x "$1" "$2" | sed -E "s/($1[^$1]*){13}\$//"
}

old_csv_is_whole() {
	old_fields , "$old-tree.csv" | cmp - "$old-tree.csv"
	old_fields , "$old-counts.csv" | cmp - "$old-counts.csv"
	old_fields ';' "$old-intervals.csv" | cmp - "$old-intervals.csv"
	exits 0 pmuctl report "$old-counts.csv"
	has "$out" 'names no CPU'
}

old_json_is_whole() {
	for name in counts intervals; do
		same "$(pmuctl report --json "$old-$name.json" | jq -c '.counts[] | to_entries[:14]')" \
			"$(jq -c '.counts[] | to_entries' "$old-$name.json")"
	done
	jq '.notes = [{ message: "a { note }" }]' "$old-counts.json" >a.json
	has "$(pmuctl report a.json 2>&1)" '^pmuctl: a \{ note \}$'
}

every_field_survives() {
	save a.csv time,kind,name,state,value,raw,enabled,running,counted,group,node,parent,label,percent,pmu,flags,cause,unit,supporting,scope,part,runs,stddev,least,most,outlier,clock \
		'1.500000,event,e,counted,2.5,3,4,5,60.00,7,8,p,l,,power9,partial mixed approximate,why,ns,1,cpu,9,10,0.25,2,3,who,1800000000.250000'
	for format in --json -j '-x,' '-x\t'; do
		pmuctl report "$format" a.csv | pmuctl report -x, - | cmp - a.csv
	done
}

# reads_alike FILTER...: the tree reads the same after it
reads_alike() {
	grep -v '"' "$old-tree.csv" >plain.csv
	"$@" <plain.csv >a.csv
	old_fields , a.csv | cmp - plain.csv
}

# respell SEPARATOR POINT THOUSANDS
respell() {
	awk -F, -v OFS="$1" -v point="$2" -v mark="$3" '{
		for (i = 1; i <= NF; i++) {
			if ($i !~ /^-?[0-9.]+$/)
				continue
			if ($i ~ /\./)
				sub(/\.?0*$/, "", $i)
			n = split($i, piece, ".")
			for (tail = ""; piece[1] ~ /[0-9][0-9][0-9][0-9]$/; sub(/...$/, "", piece[1]))
				tail = mark substr(piece[1], length(piece[1]) - 2) tail
			$i = piece[1] tail (n > 1 ? point piece[2] : "")
		}
		for (i = 1; i <= NF; i++)
			$i = $i ~ OFS ? "\"" $i "\"" : $i
	} 1'
}

spreadsheets() {
	reads_alike respell , . ,
	reads_alike respell ';' , .
	reads_alike respell ';' , "$(printf '\302\240')"
	reads_alike respell '\t' . "'"
	reads_alike sed '1s/^/\xef\xbb\xbf/; s/$/\r/'
	reads_alike tr '\n' '\r'
	reads_alike sed '1s/.*/My run, {1}\n\n\U&/; 5s/$/\n,,,\n/; 9s/,*$//'
	reads_alike awk -F, -v OFS='" , "' '{ mine = $1; $1 = $14; $14 = mine; print "\"" NR, $0 "\"" }'
	reads_alike sed '2,$s/^\(\([^,]*,\)\{8\}[^,]*\)/\1%/'
}

sorted_tree() {
	{ head -n 1 "$old-tree.csv" && sed 1d "$old-tree.csv" | sort -t, -k3; } >a.csv
	has "$(pmuctl report a.csv)" '^[| ]{8}`-Local memory .* <- largest'
}

rounded_counts() {
	save a.csv kind,name,value event,a,1.23E+11 event,b,1.23457E+11
	same "$(pmuctl report --json a.csv | members value flags)" "123000000000 approximate
123457000000 null"
}

other_json() {
	wanted=$(pmuctl report -x, "$old-counts.json")
	for filter in . .counts '.counts[]' '[.]'; do
		same "$(jq -c "$filter" "$old-counts.json" | pmuctl report -x, -)" "$wanted"
	done
}

# stat's report shares stderr with the command and with the notes.
from_stderr() {
	{ echo '[1] starting' && cat "$old-counts.csv" && echo 'pmuctl: first, second'; } >a.csv
	exits 0 pmuctl report a.csv
	has "$out" '204,004,347 .* PM_CYC'
	has "$out" '^pmuctl: first, second$'
	echo Total >>a.csv
	has "$(pmuctl report a.csv 2>&1)" 'a.csv:7: left out'
}

# refuses REGEX LINE...
refuses() {
	reason=$1
	shift
	save a "$@"
	exits 2 pmuctl report a
	has "$out" "$reason"
}

damage() {
	refuses 'not a report in CSV or JSON' "$(pmuctl report "$old-counts.csv" 2>/dev/null)"
	refuses 'holds no counts' kind,name,value
	refuses 'holds no counts' '{ "error": [{ "message": "no" }] }'
	refuses "a:3: value: '12x' is not a number" kind,name,value event,a,1 event,b,12x
	refuses "value: '1,2,3' is not a number" 'kind;name;value' 'event;a;1,2,3'
	refuses "'1,234' have decimals or thousands" 'kind;name;value' 'metric;a;1,234'
	refuses 'taken the decimals' 'kind;name;value;counted' 'cpi;a;1.234.567;50.00'
	refuses 'a:2: 4 fields, but the heading has 3' kind,name,value event,a,1,234
	refuses "unknown kind 'evnt'" kind,name,value evnt,a,1
	refuses 'is counted, but has no value' kind,name,state,value event,a,counted,
	refuses 'is not a number' time,kind,name,value '#VALUE!,event,a,1'
	refuses 'only one has a time' time,kind,name,value ,event,a,1 1,event,b,1
	refuses 'the time goes back' time,kind,name,value 2,event,a,1 1,event,a,1
	refuses 'two columns are named value' kind,name,value,value
	refuses 'quote is not closed' kind,name,value 'event,"a,1'
	refuses 'a:2: bad JSON' '[' '{ "kind": event }]'
	refuses 'middle of its JSON' "$(head -n 25 "$old-counts.json")"
	head -c 120 "$old-counts.csv" >a
	exits 2 pmuctl report a
	has "$out" 'ends in the middle of a record'
	iconv -t utf-16 "$old-counts.csv" >a
	exits 2 pmuctl report a
	has "$out" UTF-16
	exits 2 pmuctl report .
	has "$out" 'Is a directory'
	pmuctl report --json missing | jq -e '.error[0].message | test("missing")'
}

limits() {
	exits 2 sh -c 'yes | tr -d "\n" | pmuctl report -'
	has "$out" 'limit of 1 MiB'
	exits 2 sh -c '{ echo "{"; yes; } | pmuctl report -'
	has "$out" 'limit of 1 MiB'
}

# shellcheck disable=SC3045
long_series() {
	seq 200000 | sed '1s/.*/time,kind,name,value\n&/; s/$/,event,a,2/' >a.csv
	pmuctl report -j a.csv >a.json
	ulimit -v 20000
	same "$(pmuctl diff --json a.csv a.json | tr , '\n' | grep -E '^"(old|new)"' | xargs)" \
		'old:400000 new:400000'
}

changing_separators() {
	for run in 1 2 3 4; do
		save "$run.csv" time,clock,kind,name,value,cause \
			"1.5,180000000$run.50,event,a,$run,\"x; y, z\""
	done
	{
		pmuctl report -x, 1.csv
		pmuctl report -x';' 2.csv
		# --append writes no heading that is the same as the first.
		pmuctl report -x, 3.csv | sed 1d
		pmuctl report -x'\t' 4.csv
	} >a.csv
	same "$(pmuctl report --json a.csv | members value cause)" "$(seq -f '%g x; y, z' 4)"
}

changing_columns() {
	{ cat "$old-counts.csv" && regions 1 && regions 2 && cat "$old-counts.csv"; } >a.csv
	pmuctl report -x, a.csv >b.csv
	same "$(grep -c ^time b.csv)" 3
	same "$(pmuctl report --json b.csv)" "$(pmuctl report --json a.csv)"
}

check "the CSV of release 1.0.1 opens whole" old_csv_is_whole
check "its JSON opens whole" old_json_is_whole
check "every field survives every format" every_field_survives
check "CSV as spreadsheets save it" spreadsheets
check "a tree whose rows were sorted" sorted_tree
check "a count that a spreadsheet has rounded is marked" rounded_counts
check "JSON as jq leaves it" other_json
check "a report that was saved from stderr" from_stderr
check "damage is refused, with its line and cause" damage
check "endless input is refused" limits
check "memory does not grow with the intervals" long_series
check "appended runs may have other separators" changing_separators
check "CSV of plain runs and of regions reads back" changing_columns
finish

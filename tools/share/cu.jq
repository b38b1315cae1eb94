# Queries over the records and JSON reports of cu-tools, for jq 1.6 or later.
#
#     cu-ci run test.log --format json |
#         jq -r -L /usr/local/share/cu-tools 'include "cu"; scenarios | row'

# The records of one type in a stream. A stage that failed is an error, and not an empty answer.
def records($type):
  if .type == "end" and (.exit // 0) != 0 then error("cu-tools exited \(.exit): \(.message)")
  else select(.type == $type)
  end;

def transactions: records("transaction");

# Each of these three takes a JSON report or a stream of records.
def scenarios: if has("summary") then .scenarios[] else records("scenario") end;
def programs: if has("summary") then (.programs // [])[] else records("program") end;
def profiles: if has("summary") then (.profiles // [])[] else records("profile") end;

# Every frame of a transaction, a scenario or a frame, callers first.
def frames:
  (if has("instructions") then .instructions[]
   elif has("measurement") then (.call_tree.children // [])[]
   else .
   end)
  | recurse((.children // [])[]);

def cpis: frames | select(.depth > 1);

# A frame's name, as an automatic scenario has it.
def frame_name: (.label // .program_id) + (if .instruction then "::" + .instruction else "" end);

# {program: own CU} over a stream of frames. A frame with no figure adds nothing.
def own_by_program(stream):
  reduce (stream | select(.self_units)) as $frame
    ({}; .[$frame.label // $frame.program_id] += $frame.self_units);

# The $count items of a stream with the greatest key, which is all that it keeps in memory.
def top($count; stream; key):
  reduce (stream | select(key != null)) as $item ([]; . + [$item] | sort_by(-key) | .[:$count]) | .[];

# Of a scenario. Each is null where there is no figure.
def units: .measurement.total_cu;
def change: .baseline_comparison.delta_units;
def headroom: if .policy.budget and units then .policy.budget - units else null end;

# Filters of scenarios.
def failing: select(.status == "fail" or .status == "unknown");
def rose: select((change // 0) > 0);
def diagnosed($id): select(any(.diagnostics[]; .id == $id));

# 12345 as "12,345", and null as "n/a".
def grouped:
  if . == null then "n/a"
  elif . < 0 then "-" + (-. | grouped)
  elif . < 1000 then tostring
  else (. / 1000 | floor | grouped) + "," + (. % 1000 + 1000 | tostring | .[1:])
  end;

def signed: (if . != null and . >= 0 then "+" else "" end) + grouped;

# A scenario as a line of name, status, CU and change, with tabs between.
def row: [.name, .status, (units | grouped), (change | signed)] | @tsv;

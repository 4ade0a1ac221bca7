#!/usr/bin/env bash
# Runs three shards through GNU parallel, and three through a real one-node Slurm cluster with one of them cancelled.
# Both must merge to the verdicts of a single run. Then runs the manual's census job past its time limit,
# and submits it a second time. The second argument is the example `clustered`, whose census is run under `srun`.
# Needs root, and Debian's slurm-wlm, munge and parallel.
set -euo pipefail
binary=$(realpath "$1")
clustered=$(realpath "$2")
manual=$(realpath "$(dirname "$0")/../docs/census.md")
home=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null || true; wait; rm -rf "$home"' EXIT
chmod 755 "$home"
cd "$home"

mkdir "my tests" state spool
for n in $(seq 12); do
    echo "$n" >"my tests/$n.in"
    echo $((n == 5 ? 0 : n)) >"my tests/$n.ans"
done
# The second task waits while the file `hold` exists, so that it is running when it is cancelled.
cat >echo.sh <<'END'
while [ "${SLURM_ARRAY_TASK_ID:-}" = 2 ] && [ -e hold ]; do touch held; sleep 0.1; done
cat
END
batch=("$binary" batch "my tests" --exec "sh echo.sh" --time-limit 60s)
verdicts() { sed -E 's/,"seconds".*//'; }
{ "${batch[@]}" --json || true; } | verdicts >single
[ "$(grep -c '"AC"' single) $(grep -c '"WA"' single)" = "11 1" ]

parallel --will-cite -q "${batch[@]}" --shard {}/3 --journal {}.journal ::: 1 2 3 >/dev/null || true
{ "$binary" merge ./?.journal --json || true; } | verdicts | diff single -

port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$(port)
SlurmdPort=$(port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$home/munge.socket,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=node Default=YES State=UP
END
await() {
    for _ in $(seq 600); do "$@" 2>/dev/null && return; sleep 0.2; done
    echo "gave up waiting for: $*"
    tail -n 20 ./*.log
    return 1
}
is_idle() { [ "$(sinfo -h -o %t)" = idle ]; }
PATH=$PATH:/usr/sbin
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --foreground --force --socket="$home/munge.socket" --key-file="$home/munge.key" \
    --pid-file="$home/munge.pid" --seed-file="$home/munge.seed" >munged.log 2>&1 &
daemons+=($!)
await test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N node >slurmd.log 2>&1 &
daemons+=($!)
await is_idle

touch hold
{ timeout 120 "${batch[@]}" --json --on slurm --shards 3 2>submitter.log || true; } | verdicts >slurm &
submitter=$!
await test -e held
scancel "$(sed -nE '1s/submitted Slurm job ([0-9]+).*/\1/p' submitter.log)_2"
await grep -q 'shards 2 of 3' submitter.log
rm hold
wait $submitter
cat submitter.log
diff single slurm

# The census is suspended in its first run, as if it were a long one, so that the job reaches its time limit.
sed -n '/^#!.bin.bash/,/^wait/{p;/^wait/q}' "$manual" >census.sh
echo 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0 >goal.in
submit() {
    PATH=$(dirname "$binary"):$PATH sbatch --parsable --cpus-per-task=1 --mem=0 "${@:2}" \
        census.sh sliding-puzzle goal.in --depth "$1" --work fifteen
}
job=$(submit 23 --time=1 --signal=B:USR1@50)
await grep -q '^20 ' counts.txt
pkill -STOP -f -- "^statewalk census .*--work fifteen "
await grep -q 'resuming: .* up to distance 2' "slurm-$job.out"
has_ended() { scontrol show job "$job" | grep -q 'JobState=COMPLETED'; }
await has_ended
scontrol show job "$job" | grep -q 'Restarts=1'
"$binary" census sliding-puzzle goal.in --depth 23 | diff - counts.txt

job=$(submit 23)
await has_ended
grep -q 'resuming: fifteen holds the census up to distance 23' "slurm-$job.out"
"$binary" census sliding-puzzle goal.in --depth 23 | diff - counts.txt
export OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1
echo 10 1 1 1 1 1 1 1 1 1 1 | sed 's/ /\n/' >tower.in
shared=("$clustered" census hanoi tower.in --work tower --on mpi)
srun --mpi=pmix --kill-on-bad-exit --ntasks=3 "${shared[@]}" | diff <("$binary" census hanoi tower.in) -
# Without a way to find each other, the tasks must not each take the census alone.
if srun --mpi=none --ntasks=3 "${shared[@]}" >alone.txt 2>alone.log || [ -s alone.txt ]; then
    cat alone.log
    exit 1
fi
echo "6 passed, 0 failed"

# Run as root in the guest. Arguments: the directory that GuestStage has filled, then those of GuestJob.
set -e
# The checkout may be closed to other users.
mkdir /tmp/job
mount --bind "$1" /tmp/job
shift
cd /tmp/job

# Two more ports, which reach only themselves. They have no IPv4 address, so a PE takes one only when told to.
for n in 1 2; do
    ip link add rx$n up type dummy
    rdma link add rxe$n type rxe netdev rx$n
done
chmod 666 /dev/infiniband/*

./knem-cuse
chown 65534 /dev/knem
echo 1 >/proc/sys/kernel/yama/ptrace_scope

export FI_PROVIDER='verbs;ofi_rxm'

# Root would be exempt from Yama and from the lock limit. The optimizing compiler would take most of the one core, and
# the classes that reflection spins a third.
exec setpriv --reuid=65534 --regid=65534 --clear-groups \
    bin/oshrun -np 2 --mca btl verbs,self -XX:TieredStopAtLevel=1 -Djdk.reflect.useNativeAccessorOnly=true \
    -Xshare:on -XX:SharedArchiveFile=job.jsa -cp "$(printf '%s\n' "$PWD"/*.jar | paste -sd:)" \
    dev.jshmem.suite.jobs.GuestJob "$@"

package dev.jshmem.spml.peers;

import dev.jshmem.ShmemException;
import dev.jshmem.linux.Mapping;
import dev.jshmem.mca.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Who is where. Every PE works it out from the same descriptions, so all agree. */
public final class Roster {
    /** What PE 0 draws for the job: its secret, then its name. */
    static final int RANDOM_BYTES = 40;

    private static final int SECRET_BYTES = 32;
    private static final long MIN_SPAN_BYTES = 16 << 20;

    private final int me;
    private final int[] hosts;
    private final String[] hostNames;
    private final long[] processIds;
    private final BitSet inThisProcess = new BitSet();
    private final byte[] secret;
    private final String jobName;
    private final long spanBytes;
    private final MachineShare machineShare;
    private final boolean oneHost;

    Roster(int me, List<Card> cards) {
        this.me = me;
        PeDescription own = cards.get(me).description();
        int size = cards.size();
        hosts = new int[size];
        hostNames = new String[size];
        processIds = new long[size];
        long[] budgets = new long[size];
        int[] hostSizes = new int[size];
        Map<String, Integer> firstOnHost = new HashMap<>();
        List<PeDescription> onMachine = new ArrayList<>();
        long span = Long.MAX_VALUE;
        for (int pe = 0; pe < size; pe++) {
            PeDescription peer = cards.get(pe).description();
            checkSettings(pe, peer, own);
            Integer first = firstOnHost.putIfAbsent(peer.bootId().concat(peer.hostName()), pe);
            hosts[pe] = first == null ? pe : first;
            hostNames[pe] = first == null ? peer.hostName() : hostNames[first];
            hostSizes[hosts[pe]]++;
            processIds[pe] = peer.processId();
            inThisProcess.set(pe, peer.processToken() == own.processToken());
            budgets[pe] = peer.addressBudgetBytes();
            span = Math.min(span, peer.spanBytes());
            if (peer.bootId().equals(own.bootId())) {
                onMachine.add(peer);
            }
        }
        for (int pe = 0; pe < size; pe++) {
            span = Math.min(span, budgets[pe] / hostSizes[hosts[pe]]);
        }
        if (span < MIN_SPAN_BYTES) {
            throw new ShmemException("PE " + me + ": init: the limits leave " + Sizes.format(Math.max(0, span))
                    + " of address space for each PE's symmetric memory, which needs " + Sizes.format(MIN_SPAN_BYTES)
                    + ". Raise ulimit -v and ulimit -f, or lower -Xmx.");
        }
        spanBytes = span & -Mapping.HUGE_PAGE_BYTES;
        machineShare = new MachineShare(onMachine);
        byte[] random = cards.get(0).random();
        secret = Arrays.copyOf(random, SECRET_BYTES);
        jobName = HexFormat.of().formatHex(random, SECRET_BYTES, RANDOM_BYTES);
        oneHost = firstOnHost.size() == 1;
    }

    private void checkSettings(int pe, PeDescription peer, PeDescription own) {
        if (!peer.settings().equals(own.settings())) {
            throw new ShmemException("PE " + me + ": init: PE " + pe + " has the parameters ["
                    + peer.settings().strip() + "] and this PE has ["
                    + own.settings().strip() + "]. Give every PE the same.");
        }
    }

    public int me() {
        return me;
    }

    public int size() {
        return hosts.length;
    }

    /** The lowest PE on {@code pe}'s host. */
    public int host(int pe) {
        return hosts[pe];
    }

    boolean isOneHost() {
        return oneHost;
    }

    public String hostName(int pe) {
        return hostNames[pe];
    }

    /** Whether this machine's PEs outnumber its cores, or those of a cgroup its quota. All PEs of a host agree. */
    public boolean isCrowded() {
        return machineShare.isCrowded();
    }

    public long processId(int pe) {
        return processIds[pe];
    }

    public boolean inThisProcess(int pe) {
        return inThisProcess.get(pe);
    }

    public MachineShare machineShare() {
        return machineShare;
    }

    /** The size of every PE's symmetric memory, nearly all of which stays untouched. */
    public long spanBytes() {
        return spanBytes;
    }

    public byte[] secret() {
        return secret.clone();
    }

    public String jobName() {
        return jobName;
    }
}

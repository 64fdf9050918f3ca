package dev.jshmem.spml.peers;

import dev.jshmem.linux.Cgroups;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Mapping;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * What a PE tells all others about itself at start.
 *
 * @param settings the parameters that must be the same on every PE
 * @param bootId the last 12 digits of the kernel's, which tell machines apart and keep the card short
 * @param processToken tells processes apart, which ids in different namespaces do not
 * @param cgroups those that limit its memory or CPU time
 * @param spanBytes the address space that it would like for each PE's symmetric memory
 * @param addressBudgetBytes the address space that it has for all its host's PEs together
 */
public record PeDescription(
        String settings,
        String bootId,
        String hostName,
        long processId,
        long processToken,
        BitSet cpus,
        List<Cgroups.Group> cgroups,
        long spanBytes,
        long addressBudgetBytes) {

    private static final long PROCESS_TOKEN =
            ByteBuffer.wrap(Machine.randomBytes(Long.BYTES)).getLong();
    private static final long MAX_ADDRESS_BUDGET_BYTES = 16L << 40;

    public static PeDescription ofThisPe(Parameters parameters) {
        StringBuilder settings = new StringBuilder();
        for (Parameter parameter : Parameter.values()) {
            if (parameter.isJobWide() && !parameters.text(parameter).equals(parameter.defaultValue())) {
                settings.append(' ').append(parameter.key()).append('=').append(parameters.text(parameter));
            }
        }
        long addressLimit = Machine.limit(Machine.RLIMIT_AS);
        boolean limited = addressLimit != Long.MAX_VALUE;
        Mapping.reclaimRetired(limited);
        // The other half stays for the JVM's threads and buffers.
        long budget = limited ? (addressLimit - Machine.mappedBytes()) / 2 : Long.MAX_VALUE;
        // More than twice the machine's memory, so that fragmentation is never what fills the heap.
        long span = Long.highestOneBit(Machine.totalMemoryBytes()) * 8;
        String bootId = Machine.bootId();
        return new PeDescription(
                settings.toString(),
                bootId.substring(bootId.lastIndexOf('-') + 1),
                Machine.hostName(),
                Machine.pid(),
                PROCESS_TOKEN,
                Machine.allowedCpus(),
                Cgroups.ofThisProcess().limitingGroups(),
                Math.min(span, Machine.limit(Machine.RLIMIT_FSIZE)),
                Math.min(budget, MAX_ADDRESS_BUDGET_BYTES));
    }

    static PeDescription read(DataInputStream in) throws IOException {
        return new PeDescription(
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                in.readInt(),
                in.readLong(),
                BitSet.valueOf(in.readNBytes(in.readUnsignedShort())),
                readGroups(in),
                in.readLong(),
                in.readLong());
    }

    void write(DataOutputStream out) throws IOException {
        out.writeUTF(settings);
        out.writeUTF(bootId);
        out.writeUTF(hostName);
        out.writeInt((int) processId);
        out.writeLong(processToken);
        byte[] mask = cpus.toByteArray();
        out.writeShort(mask.length);
        out.write(mask);
        out.writeShort(cgroups.size());
        for (Cgroups.Group group : cgroups) {
            out.writeLong(group.id());
            out.writeInt(group.cpuQuota());
        }
        out.writeLong(spanBytes);
        out.writeLong(addressBudgetBytes);
    }

    private static List<Cgroups.Group> readGroups(DataInputStream in) throws IOException {
        List<Cgroups.Group> groups = new ArrayList<>();
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            groups.add(new Cgroups.Group(in.readLong(), in.readInt()));
        }
        return groups;
    }
}

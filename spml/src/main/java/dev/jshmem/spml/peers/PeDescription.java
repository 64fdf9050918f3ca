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
import java.util.BitSet;

/**
 * What a PE tells all others about itself at start.
 *
 * @param settings the parameters that must be the same on every PE
 * @param processToken tells processes apart, which ids in different namespaces do not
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
        int cpuQuota,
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
        return new PeDescription(
                settings.toString(),
                Machine.bootId(),
                Machine.hostName(),
                Machine.pid(),
                PROCESS_TOKEN,
                Machine.allowedCpus(),
                Cgroups.ofThisProcess().cpuQuota(),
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
                in.readInt(),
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
        out.writeInt(cpuQuota);
        out.writeLong(spanBytes);
        out.writeLong(addressBudgetBytes);
    }
}

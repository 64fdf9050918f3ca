package dev.jshmem.btl.verbs;

import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.verbs.connect.DatagramHandshake;
import dev.jshmem.btl.verbs.connect.VerbsAddress;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.QueuePairShortage;
import dev.jshmem.btl.verbs.device.SharedReceives;
import dev.jshmem.btl.verbs.device.UnusableDeviceException;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.btl.verbs.ibverbs.Libibverbs;
import dev.jshmem.btl.verbs.ibverbs.PortChoice;
import dev.jshmem.btl.verbs.ibverbs.PortSearch;
import dev.jshmem.btl.verbs.ibverbs.PortTopology;
import dev.jshmem.btl.verbs.message.Packet;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Machine;
import java.util.List;
import java.util.Map;

/** Opens one PE's port, before the PE knows where the others are. */
record PortOpener(OfferContext context, VerbsSettings settings, Libibverbs verbs) {
    /** Open MPI's and Hydra's come first, since their PEs inherit Slurm's from a daemon that srun started. */
    private static final List<String> LOCAL_RANK_VARIABLES =
            List.of("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID");

    /** A port with the queue pair that receives greetings. */
    record OpenPort(Device device, Device.Datagrams datagrams) {
        VerbsAddress address() {
            return VerbsAddress.of(device, datagrams);
        }
    }

    /** A PE's place on its host, if the launcher tells. It only spreads the load, so the PE's number will do otherwise. */
    static int localRank(int pe, Map<String, String> environment) {
        for (String variable : LOCAL_RANK_VARIABLES) {
            String value = environment.getOrDefault(variable, "");
            if (value.matches("[0-9]{1,9}")) {
                return Integer.parseInt(value);
            }
        }
        return pe;
    }

    OpenPort openNearest() throws UnusableDeviceException {
        int rank = context.oneHost() ? context.pe() : localRank(context.pe(), System.getenv());
        return open(PortChoice.nearest(new PortTopology("/sys", Machine.allowedCpus()), rank));
    }

    OpenPort open(PortChoice choice) throws UnusableDeviceException {
        int receives = SharedReceives.count(
                context.size(),
                Packet.BYTES,
                Machine.limit(Machine.RLIMIT_MEMLOCK),
                Runtime.getRuntime().maxMemory());
        Device device = PortSearch.open(verbs, settings, choice, receives);
        try {
            return new OpenPort(device, DatagramHandshake.createDatagrams(device));
        } catch (ErrnoException e) {
            String why = QueuePairShortage.explain(e, device);
            device.close();
            throw UnusableDeviceException.notSetUp(device.name(), why);
        }
    }
}

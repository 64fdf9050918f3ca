package dev.jshmem.btl.verbs;

import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.nic.NicLocality;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.verbs.connect.DatagramHandshake;
import dev.jshmem.btl.verbs.connect.VerbsAddress;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.QueuePairShortage;
import dev.jshmem.btl.verbs.device.SharedReceives;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.btl.verbs.ibverbs.Libibverbs;
import dev.jshmem.btl.verbs.ibverbs.PortChoice;
import dev.jshmem.btl.verbs.ibverbs.PortSearch;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Machine;

/** Opens one PE's port, before the PE knows where the others are. */
record PortOpener(OfferContext context, VerbsSettings settings, Loader library) {
    /** Gives the library when a port is first needed. */
    interface Loader {
        Libibverbs load() throws UnusableDeviceException;
    }

    /** A port with the queue pair that receives greetings. */
    record OpenPort(Device device, Device.Datagrams datagrams) {
        VerbsAddress address() {
            return VerbsAddress.of(device, datagrams);
        }
    }

    /** @param first whether to take the host's first port, and not the nearest */
    OpenPort open(boolean first) throws UnusableDeviceException {
        Libibverbs verbs = library.load();
        PortChoice choice = first ? PortChoice.FIRST : PortChoice.nearest(NicLocality.of(context));
        int receives = SharedReceives.count(
                context.size(),
                VerbsPackets.FORMAT.bytes(),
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

package dev.jshmem.btl.verbs;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.verbs.connect.DatagramHandshake;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.UnusableDeviceException;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.linux.ErrnoException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open port with a queue pair for datagrams, or the reason why this PE has none. */
final class VerbsOffer implements TransportOffer {
    private final VerbsSettings settings;
    private final boolean demanded;
    private @Nullable Device device;
    private Device.@Nullable Datagrams datagrams;
    private @Nullable UnusableDeviceException obstacle;
    private boolean anyPeRegistersHeap;

    VerbsOffer(VerbsSettings settings, boolean demanded) {
        this.settings = settings;
        this.demanded = demanded;
        try {
            device = VerbsProvider.findDevice(settings);
            datagrams = DatagramHandshake.createDatagrams(device);
        } catch (UnusableDeviceException e) {
            obstacle = e;
        } catch (ErrnoException e) {
            obstacle = VerbsProvider.broken(e);
        }
    }

    @Override
    public byte[] address() {
        return device == null || datagrams == null ? new byte[0] : DatagramHandshake.address(device, datagrams);
    }

    @Override
    public Optional<Transport> open(TransportContext context, List<byte[]> addresses, BitSet unreached) {
        boolean inUse = false;
        try {
            VerbsTransport transport = createTransport(context);
            if (obstacle != null) {
                report(context, obstacle);
            }
            if (countPorts(addresses) < 2) {
                return Optional.empty();
            }
            boolean lostPort = transport == null && addresses.get(context.pe()).length > 0;
            List<String> problems = context.shareProblem(lostPort ? "the device cannot be set up" : "");
            List<byte[]> usable = new ArrayList<>(addresses);
            for (int pe = 0; pe < problems.size(); pe++) {
                if (!problems.get(pe).isEmpty()) {
                    usable.set(pe, new byte[0]);
                }
            }
            anyPeRegistersHeap = countPorts(usable) > 1;
            inUse = transport != null && transport.setPeerAddresses(usable);
            return Optional.ofNullable(inUse ? transport : null);
        } finally {
            if (!inUse) {
                withdraw();
            }
        }
    }

    @Override
    public boolean anyPeRegistersHeap() {
        return anyPeRegistersHeap;
    }

    @Override
    public void withdraw() {
        if (device != null) {
            device.close();
        }
    }

    private @Nullable VerbsTransport createTransport(TransportContext context) {
        try {
            return device == null || datagrams == null
                    ? null
                    : new VerbsTransport(context, settings, device, datagrams);
        } catch (ErrnoException e) {
            obstacle = VerbsProvider.broken(e);
            return null;
        }
    }

    private void report(TransportContext context, UnusableDeviceException reason) {
        String where = "PE " + context.pe() + " on " + context.hostName(context.pe());
        if (demanded) {
            throw new ShmemException(where + ": init: verbs was asked for, but " + reason.getMessage()
                    + ". Or leave out --mca btl and btl_verbs_device, to use the best transport that works.");
        } else if (!reason.absent && context.host(context.pe()) == context.pe()) {
            System.err.println(where + ": warning: RDMA is not used, since " + reason.getMessage() + ".");
        }
    }

    private static int countPorts(List<byte[]> addresses) {
        int ports = 0;
        for (byte[] address : addresses) {
            ports += address.length > 0 ? 1 : 0;
        }
        return ports;
    }
}

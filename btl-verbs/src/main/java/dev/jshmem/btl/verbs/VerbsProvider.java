package dev.jshmem.btl.verbs;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.Availability;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.rdma.PiecePool;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.QueuePairShortage;
import dev.jshmem.btl.verbs.device.SharedReceives;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.btl.verbs.ibverbs.Libibverbs;
import dev.jshmem.btl.verbs.ibverbs.PortChoice;
import dev.jshmem.btl.verbs.ibverbs.PortSearch;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Machine;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.io.File;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.ServiceLoader;

/** Opens the verbs transport. */
public final class VerbsProvider implements TransportProvider {
    private static final String DEVICES = "/sys/class/infiniband";
    private static final long LEAST_LOCKED_BYTES = PiecePool.LOCKED_BYTES
            + (long) (SharedReceives.LEAST + VerbsPackets.SEND_BUFFERS) * VerbsPackets.FORMAT.bytes();

    @Override
    public List<String> names() {
        return List.of("verbs", "openib");
    }

    @Override
    public int priority() {
        return 80;
    }

    /** A list of devices that a site has set for Open MPI narrows the choice, but demands nothing. */
    @Override
    public boolean isConfigured(Parameters parameters) {
        return !parameters.text(Parameter.BTL_VERBS_DEVICE).isEmpty()
                && !parameters.isPreference(Parameter.BTL_VERBS_DEVICE);
    }

    @Override
    public List<Availability> probe(Parameters parameters) {
        String name = names().getFirst();
        try {
            VerbsSettings settings = new VerbsSettings(0, parameters);
            Device device =
                    PortSearch.open(new Library(parameters).load(), settings, PortChoice.FIRST, SharedReceives.LEAST);
            return List.of(Availability.working(name, tryDevice(device)));
        } catch (UnusableDeviceException e) {
            return List.of(new Availability(name, false, e.getMessage() + "."));
        } catch (ShmemException e) {
            return List.of(new Availability(name, false, String.valueOf(e.getMessage())));
        }
    }

    @Override
    public TransportOffer offer(OfferContext context, boolean requested) {
        VerbsSettings settings = new VerbsSettings(context.pe(), context.parameters());
        boolean demanded = requested || isConfigured(context.parameters());
        return VerbsPorts.offer(new PortOpener(context, settings, new Library(context.parameters())), demanded);
    }

    /** Tries the allocations that a PE makes at its start, closes the device, and returns its description. */
    private static String tryDevice(Device device) throws UnusableDeviceException {
        try (Arena arena = Arena.ofConfined()) {
            device.deregister(device.register(
                    arena.allocate(LEAST_LOCKED_BYTES).address(), LEAST_LOCKED_BYTES, Abi.IBV_ACCESS_LOCAL_WRITE));
            device.createReliable();
            boolean limited = Machine.limit(Machine.RLIMIT_MEMLOCK) != Long.MAX_VALUE;
            return device.name()
                    + (limited ? ". Memory beyond the lock limit goes the slow way. " + LockedMemory.remedy() : "");
        } catch (ErrnoException e) {
            throw UnusableDeviceException.notSetUp(device.name(), QueuePairShortage.explain(e, device));
        } finally {
            device.close();
        }
    }

    /** Not a lambda, which would slow the start of every job on several hosts. */
    private record Library(Parameters parameters) implements PortOpener.Loader {
        @Override
        public Libibverbs load() throws UnusableDeviceException {
            String named = parameters.text(Parameter.BTL_VERBS_DEVICE);
            if (!named.isEmpty()) {
                for (Libibverbs.StandIn standIn :
                        ServiceLoader.load(Libibverbs.StandIn.class, Device.class.getClassLoader())) {
                    if (standIn.name().equals(named)) {
                        return standIn.load();
                    }
                }
            }
            // Most hosts have none, and need not pay for loading the library.
            String[] devices = new File(DEVICES).list();
            if (devices == null || devices.length == 0) {
                throw Libibverbs.noDevice(DEVICES + " lists none. Load the adapter's kernel module");
            }
            return Libibverbs.load();
        }
    }
}

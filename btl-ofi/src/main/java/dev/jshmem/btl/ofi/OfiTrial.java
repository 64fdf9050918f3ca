package dev.jshmem.btl.ofi;

import dev.jshmem.btl.PathTrial;
import dev.jshmem.btl.PathTrial.Problem;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.ofi.peer.OfiPeer;
import dev.jshmem.linux.ErrnoException;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;

/** One PE's part in the trial: each partner must answer a probe of the largest size. No other thread uses the transport yet. */
final class OfiTrial implements PathTrial.Attempt {
    private static final String REMEDY = "Choose an adapter that leads there with btl_ofi_device";

    private final TransportContext context;
    private final String port;
    private final List<OfiPeer> partners;
    private final IntSupplier round;
    private Optional<Problem> ownFailure = Optional.empty();

    /**
     * @param partners each has been sent its first probe
     * @param round polls once, and returns the amount of work
     */
    OfiTrial(TransportContext context, String port, List<OfiPeer> partners, IntSupplier round) {
        this.context = context;
        this.port = port;
        this.partners = partners;
        this.round = round;
    }

    @Override
    public long advance() {
        try {
            if (round.getAsInt() > 0) {
                return 0;
            }
        } catch (ErrnoException | IllegalStateException e) {
            ownFailure = Optional.of(new Problem(
                    port + " of " + context.who(context.pe()) + " has failed: " + e.getMessage()
                            + ". Choose another with btl_ofi_provider and btl_ofi_device",
                    true));
        }
        return PathTrial.nap();
    }

    @Override
    public Optional<Problem> problem() {
        Optional<Problem> found = ownFailure;
        for (OfiPeer peer : partners) {
            String failure = peer.failure();
            if (failure != null) {
                return Optional.of(problem(peer, failure, true));
            } else if (found.isEmpty() && !peer.hasAnswered(1)) {
                found = Optional.of(problem(peer, "there was no answer within btl_ofi_trial_timeout.", false));
            }
        }
        return found;
    }

    private Problem problem(OfiPeer peer, String why, boolean certain) {
        return new Problem(PathTrial.cannotReach(context, port, peer.pe) + why + " " + REMEDY, certain);
    }
}

package dev.jshmem.spml.peers;

import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.SharedMemory;
import dev.jshmem.linux.Syscall;
import dev.jshmem.mca.Parameters;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one exchange through the launcher by which PEs learn who is where, and every transport's addresses. It holds what
 * this PE's card names, the transports' offers and the file of its memory, until they are taken or it is closed.
 *
 * <p>A job that the launcher puts on one host offers only its best transport. It needs a second exchange if that does
 * not connect it, or if the PEs turn out to be on several hosts.
 */
public final class CardExchange implements AutoCloseable {
    private final Bootstrap bootstrap;
    private final Parameters parameters;
    private final List<TransportChoice> choices;
    private final PeDescription own;
    private final long memoryToken =
            ByteBuffer.wrap(Machine.randomBytes(Long.BYTES)).getLong();
    private final @Nullable TransportOffer[] offers;
    private final int memoryDescriptor;
    private boolean memoryTaken;
    private List<Card> cards = List.of();

    /** @param choices the allowed transports, best first */
    public CardExchange(Bootstrap bootstrap, Parameters parameters, List<TransportChoice> choices, PeDescription own) {
        this.bootstrap = bootstrap;
        this.parameters = parameters;
        this.choices = choices;
        this.own = own;
        offers = new TransportOffer[choices.size()];
        memoryDescriptor = SharedMemory.createFile(OfferContext.memoryName(memoryToken, bootstrap.pe()));
    }

    /** Collective. */
    public Roster meet() {
        boolean oneHost = bootstrap.expectsOneHost();
        exchange(0, oneHost && bootstrap.size() > 1 ? Math.min(1, offers.length) : offers.length, oneHost);
        Roster roster = new Roster(bootstrap.pe(), cards);
        boolean misled = false;
        for (Card card : cards) {
            misled |= card.oneHost() && !roster.isOneHost();
        }
        if (misled) {
            exchange(0, offers.length, false);
        }
        printNotesOfThisHost();
        return roster;
    }

    /** Gives the memory that the cards name its size, and maps it. The caller releases it. */
    public SharedMemory takeMemory(long bytes, long alignment) {
        memoryTaken = true;
        return new SharedMemory(memoryDescriptor, bytes, alignment);
    }

    /** Whether every card has the address of this transport. */
    boolean hasAddresses(int index) {
        for (Card card : cards) {
            if (card.addresses().size() <= index) {
                return false;
            }
        }
        return true;
    }

    /** Collective, in a job on one host: offers the transports that were held back, from this one on. */
    void offerRest(int index) {
        exchange(index, offers.length, true);
    }

    List<byte[]> addresses(int index) {
        List<byte[]> all = new ArrayList<>(cards.size());
        for (Card card : cards) {
            all.add(card.addresses().get(index));
        }
        return all;
    }

    /** Whether the transport is offered. A job of one PE offers only those that the user has named or configured. */
    boolean isOffered(int index) {
        return offers[index] != null;
    }

    /** The caller opens the offer. */
    TransportOffer take(int index) {
        TransportOffer offer = Objects.requireNonNull(offers[index]);
        offers[index] = null;
        return offer;
    }

    @Override
    public void close() {
        withdrawOffers();
        if (!memoryTaken) {
            memoryTaken = true;
            Syscall.CLOSE.call(memoryDescriptor, 0, 0);
        }
    }

    /** The first PE that has any speaks for all. PE 0 has printed its own with its other notes. */
    private void printNotesOfThisHost() {
        int first = 0;
        while (first < bootstrap.pe() && !cards.get(first).hasNotes()) {
            first++;
        }
        if (first > 0 && first == bootstrap.pe()) {
            for (String note : parameters.notesOfThisHost()) {
                System.err.println("JShmem: note: on " + own.hostName() + ", " + note);
            }
        }
    }

    private void exchange(int from, int to, boolean oneHost) {
        withdrawOffers();
        int me = bootstrap.pe();
        OfferContext context = new OfferContext(
                me,
                bootstrap.size(),
                own.hostName(),
                bootstrap.launchName(),
                parameters,
                oneHost,
                memoryDescriptor,
                memoryToken);
        List<byte[]> addresses = new ArrayList<>();
        for (int index = 0; index < to; index++) {
            TransportChoice choice = choices.get(index);
            boolean wanted = context.size() > 1
                    || choice.requested()
                    || choice.provider().isConfigured(parameters);
            TransportOffer offer =
                    index >= from && wanted ? choice.provider().offer(context, choice.requested()) : null;
            offers[index] = offer;
            addresses.add(offer == null ? new byte[0] : offer.address());
        }
        byte[] random = Machine.randomBytes(me == 0 ? Roster.RANDOM_BYTES : 0);
        Card card = new Card(own, random, oneHost, !parameters.notesOfThisHost().isEmpty(), addresses);
        cards = decode(bootstrap.allGather(card.encode()));
    }

    private List<Card> decode(List<byte[]> encoded) {
        String release = Card.release();
        List<Card> all = new ArrayList<>(encoded.size());
        for (byte[] card : encoded) {
            if (!Card.release(card).equals(release)) {
                throw new ShmemException("PE " + bootstrap.pe() + ": init: PE " + all.size() + " runs JShmem "
                        + Card.release(card) + " and this PE runs " + release + ". Use one release on every host.");
            }
            all.add(Card.decode(card));
        }
        return all;
    }

    private void withdrawOffers() {
        for (int index = 0; index < offers.length; index++) {
            if (isOffered(index)) {
                take(index).withdraw();
            }
        }
    }
}

package dev.jshmem.tools.diagnosis;

import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Passes records between PEs: each posts its own in symmetric memory, and others get them from there. */
final class Postings {
    /** The most hosts that one PE asks in a round. Asking all would spend the open files that are being examined. */
    private static final int FAN_IN = 4;

    private static final ObjectInputFilter OWN_RECORDS =
            ObjectInputFilter.Config.createFilter(Postings.class.getPackageName() + ".*;java.lang.*;java.util.*;!*");

    private final Shmem shmem;
    private final JobLayout layout;

    Postings(Shmem shmem, JobLayout layout) {
        this.shmem = shmem;
        this.layout = layout;
    }

    /** Collective: posts {@code own}, and returns what the PEs {@code from} have posted. */
    <T extends Serializable> List<T> exchange(List<T> own, List<Integer> from) {
        byte[] encoded = encode(own);
        int longest = shmem.world().reduceInt(Reduction.MAX, encoded.length);
        SymmetricBytes posted = shmem.allocateBytes(longest);
        posted.copyFrom(0, encoded, 0, encoded.length);
        shmem.barrierAll();
        List<T> records = new ArrayList<>();
        byte[] theirs = new byte[longest];
        for (int pe : from) {
            posted.getInto(0, theirs, pe);
            records.addAll(decode(theirs));
        }
        posted.free();
        return records;
    }

    /** Collective: PE 0 gets the records of every host's first PE, in the order of the hosts. */
    <T extends Serializable> List<T> gatherFromHosts(List<T> own) {
        List<T> held = new ArrayList<>(own);
        int host = layout.hostOf(shmem.myPe());
        boolean leads = layout.firstPe(host) == shmem.myPe();
        for (int stride = 1; stride < layout.hosts(); stride *= FAN_IN) {
            boolean collects = leads && host % (stride * FAN_IN) == 0;
            List<Integer> from = new ArrayList<>();
            for (int step = 1; collects && step < FAN_IN && host + step * stride < layout.hosts(); step++) {
                from.add(layout.firstPe(host + step * stride));
            }
            held.addAll(exchange(collects ? List.<T>of() : held, from));
        }
        return held;
    }

    private static byte[] encode(List<? extends Serializable> records) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new ArrayList<>(records));
        } catch (IOException e) {
            throw new IllegalStateException("cannot encode a part of the diagnosis", e);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings("unchecked") // every PE posts the same type in one exchange
    private static <T> List<T> decode(byte[] bytes) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(OWN_RECORDS);
            return (List<T>) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("cannot read another PE's part of the diagnosis", e);
        }
    }
}

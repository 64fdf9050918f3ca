package dev.jshmem.tools.profile;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that one PE has recorded, as it travels to PE 0. Its size has a bound, whatever the job's size and length.
 *
 * @param row see {@link Grid}
 * @param sizes see {@link TrafficCounts#sizes}
 * @param arrivals see {@link Arrivals}
 * @param sites see {@link WaitTimes}
 * @param phases see {@link PhaseTimes}
 * @param arrays see {@link ArrayWaits}
 */
@SuppressWarnings("ArrayRecordComponent") // never changed, never compared
record PeProfile(
        long recordedNanos,
        long barriers,
        long barrierNanos,
        long[] row,
        long[] sizes,
        long[] arrivals,
        Map<String, Tally> protocols,
        Map<String, Tally> operations,
        Map<String, Tally> sites,
        Map<String, Tally> phases,
        Map<String, Tally> phaseWaits,
        Map<String, Tally> arrays) {

    static PeProfile decode(byte[] bytes) {
        try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return new PeProfile(
                    in.readLong(),
                    in.readLong(),
                    in.readLong(),
                    readLongs(in),
                    readLongs(in),
                    readLongs(in),
                    readTallies(in),
                    readTallies(in),
                    readTallies(in),
                    readTallies(in),
                    readTallies(in),
                    readTallies(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    byte[] encode() {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            out.writeLong(recordedNanos);
            out.writeLong(barriers);
            out.writeLong(barrierNanos);
            write(out, row);
            write(out, sizes);
            write(out, arrivals);
            write(out, protocols);
            write(out, operations);
            write(out, sites);
            write(out, phases);
            write(out, phaseWaits);
            write(out, arrays);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void write(DataOutputStream out, long[] words) throws IOException {
        out.writeInt(words.length);
        for (long word : words) {
            out.writeLong(word);
        }
    }

    private static long[] readLongs(DataInputStream in) throws IOException {
        long[] words = new long[in.readInt()];
        for (int i = 0; i < words.length; i++) {
            words[i] = in.readLong();
        }
        return words;
    }

    private static void write(DataOutputStream out, Map<String, Tally> tallies) throws IOException {
        out.writeInt(tallies.size());
        for (Map.Entry<String, Tally> entry : tallies.entrySet()) {
            out.writeUTF(entry.getKey());
            out.writeLong(entry.getValue().count);
            out.writeLong(entry.getValue().sum);
            out.writeLong(entry.getValue().most);
        }
    }

    private static Map<String, Tally> readTallies(DataInputStream in) throws IOException {
        Map<String, Tally> tallies = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            Tally.of(tallies, in.readUTF()).add(in.readLong(), in.readLong(), in.readLong());
        }
        return tallies;
    }
}

package dev.jshmem.spml.peers;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * All that a PE tells the others at start, as one value.
 *
 * @param random PE 0's bytes for the job's secret and name. Other PEs have none
 * @param oneHost whether the addresses were chosen for a job on one host
 * @param hasNotes whether its host cannot follow an inherited parameter
 * @param addresses for each allowed transport, best first, as far as the PE has offered them
 */
@SuppressWarnings("ArrayRecordComponent") // cards are never compared
record Card(PeDescription description, byte[] random, boolean oneHost, boolean hasNotes, List<byte[]> addresses) {
    /** Builds of one release may differ in the layout of a card, so the name that they compare holds its number. */
    static String release() {
        return Version.current().concat(" (card 2)");
    }

    /** The release comes first, in a form that none may change, so that any two can refuse each other by name. */
    static String release(byte[] encoded) {
        try {
            return new DataInputStream(new ByteArrayInputStream(encoded)).readUTF();
        } catch (IOException e) {
            return "(unreadable)";
        }
    }

    static Card decode(byte[] encoded) {
        try {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(encoded));
            in.readUTF();
            PeDescription description = PeDescription.read(in);
            byte[] random = in.readNBytes(in.readUnsignedByte());
            boolean oneHost = in.readBoolean();
            boolean hasNotes = in.readBoolean();
            List<byte[]> addresses = new ArrayList<>();
            while (in.available() > 0) {
                addresses.add(in.readNBytes(in.readUnsignedShort()));
            }
            return new Card(description, random, oneHost, hasNotes, addresses);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(release());
            description.write(out);
            out.writeByte(random.length);
            out.write(random);
            out.writeBoolean(oneHost);
            out.writeBoolean(hasNotes);
            for (byte[] address : addresses) {
                out.writeShort(address.length);
                out.write(address);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}

package dev.jshmem.oshrun.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The format of a file in the {@link ProgramCache}, in {@link DataOutputStream}'s encoding.
 *
 * <pre>
 * version (int)  key  main class  JVM options  inputs  jar  checksum of all before it (long)
 * </pre>
 *
 * The key, the jar and each list start with their length. An input is a path and a checksum.
 */
final class CacheEntry {
    /** A file of another version is not read, and the program is compiled again. */
    static final int VERSION = 1;

    private CacheEntry() {}

    static byte[] encode(String key, CompiledProgram program) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(VERSION);
        writeBytes(out, key.getBytes(UTF_8));
        out.writeUTF(program.mainClass());
        out.writeInt(program.jvmOptions().size());
        for (String option : program.jvmOptions()) {
            out.writeUTF(option);
        }
        out.writeInt(program.inputs().size());
        for (CompilerInput input : program.inputs()) {
            out.writeUTF(input.path());
            out.writeLong(input.checksum());
        }
        writeBytes(out, program.jar());
        out.writeLong(Checksum.of(bytes.toByteArray(), bytes.size()));
        return bytes.toByteArray();
    }

    /** Returns null if the file is damaged, of another version, or for another key. */
    static @Nullable CompiledProgram decode(String key, byte[] file) throws IOException {
        int end = file.length - Long.BYTES;
        if (end < Integer.BYTES || ByteBuffer.wrap(file).getLong(end) != Checksum.of(file, end)) {
            return null;
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(file));
        if (in.readInt() != VERSION || !Arrays.equals(in.readNBytes(in.readInt()), key.getBytes(UTF_8))) {
            return null;
        }
        String mainClass = in.readUTF();
        List<String> options = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            options.add(in.readUTF());
        }
        List<CompilerInput> inputs = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            inputs.add(new CompilerInput(in.readUTF(), in.readLong()));
        }
        return new CompiledProgram(in.readNBytes(in.readInt()), mainClass, options, inputs);
    }

    private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}

package dev.jshmem.oshrun.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.oshrun.hosts.CpuList;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.placement.Placement;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * What a PE on another host needs to know to find its CPUs. The job's whole table travels as one compressed word, since
 * all PEs get the same command. Its text has a field for each PE and then the options, with a NUL after each.
 *
 * @param index the PE's place among those of its host
 * @param pes the PEs of its host
 * @param cpus from a rankfile
 */
record BindingTable(List<String> options, int index, int pes, CpuList cpus) {
    static String encode(JobSpec spec, Placement placement) {
        StringBuilder text = new StringBuilder(placement.pes() + "\0");
        int[] seen = new int[placement.hosts().size()];
        for (int pe = 0; pe < placement.pes(); pe++) {
            int host = placement.hostOf(pe);
            String cpus = placement.cpuLists().isEmpty()
                    ? ""
                    : placement.cpuLists().get(pe).text();
            text.append(seen[host]++ + " " + placement.pesOn(host) + " " + cpus + "\0");
        }
        List<String> options = new ArrayList<>(
                PeScript.binds(spec, placement) ? spec.binding().words() : List.of(Option.BIND_TO + "=none"));
        for (Option option : List.of(Option.REPORT_BINDINGS, Option.QUIET)) {
            if (spec.has(option)) {
                options.add(option.toString());
            }
        }
        text.append(String.join("\0", options));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(bytes)) {
            out.write(text.toString().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
    }

    /** The row of one PE. */
    static BindingTable decode(String word, int pe) throws IOException {
        List<String> fields;
        try (InputStream in = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getUrlDecoder().decode(word)))) {
            fields = List.of(new String(in.readAllBytes(), UTF_8).split("\0", -1));
        }
        String[] own = fields.get(1 + pe).split(" ", -1);
        return new BindingTable(
                fields.subList(1 + Integer.parseInt(fields.getFirst()), fields.size()),
                Integer.parseInt(own[0]),
                Integer.parseInt(own[1]),
                own[2].isEmpty() ? CpuList.NONE : CpuList.parse(own[2]));
    }
}

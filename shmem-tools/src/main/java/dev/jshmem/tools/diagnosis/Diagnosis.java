package dev.jshmem.tools.diagnosis;

import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.bootstrap.Bootstraps;
import dev.jshmem.spml.Spml;
import dev.jshmem.spml.SpmlOwner;
import dev.jshmem.spml.peers.Version;
import java.util.List;
import java.util.function.Supplier;

/**
 * Reports a job's hosts, routes, limits and speeds. Each part is printed as soon as it is known, so a link that fails
 * later does not take the earlier parts with it.
 */
public final class Diagnosis {
    private static final int USAGE_STATUS = 2;

    private final Shmem shmem;
    private final Spml spml;
    private final JobLayout layout;
    private final Postings postings;

    private Diagnosis(Shmem shmem) {
        this.shmem = shmem;
        spml = ((SpmlOwner) shmem).spml();
        layout = JobLayout.of(spml.roster());
        postings = new Postings(shmem, layout);
    }

    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            System.err.println("Diagnosis takes no arguments, but got '" + arguments[0]
                    + "'. Give options to the launcher, as in oshrun --diagnose -np 4.");
            System.exit(USAGE_STATUS);
        }
        Shmem.run(shmem -> new Diagnosis(shmem).run());
    }

    private void run() {
        print(() -> Shmem.VENDOR_STRING + " " + Version.current() + ": " + layout.summary() + ", started "
                + Bootstraps.describeLauncher() + "\n" + Section.of("Hosts", layout.lines()));
        List<HostSurvey> surveys = postings.gatherFromHosts(survey());
        SurveyReport report = new SurveyReport(layout, surveys);
        print(report::text);
        List<SpeedTrial.Result> speeds = postings.gatherFromHosts(new SpeedTrial(shmem, layout, spml.routes()).run());
        print(() -> new SpeedReport(layout, speeds).text() + "\n" + report.verdict());
    }

    /** Collective. A host's first PE returns that host's survey, and the others return nothing. */
    private List<HostSurvey> survey() {
        int host = layout.hostOf(shmem.myPe());
        boolean leads = layout.firstPe(host) == shmem.myPe();
        List<PeFacts> facts = postings.exchange(List.of(PeFacts.ofThisPe()), leads ? layout.pes(host) : List.of());
        int fullHost = leads ? Math.max(facts.size(), facts.getFirst().onlineCpus()) : 0;
        int fullJob = shmem.world().reduceInt(Reduction.SUM, fullHost);
        if (!leads) {
            return List.of();
        }
        HostRoutes routes = HostRoutes.of(spml.routes(), layout, host);
        TransportProbes probes = new TransportProbes(spml.routes().allowedTransports());
        LimitChecks limits = new LimitChecks(facts, fullHost, fullJob, routes, probes.obstacleToCma());
        return List.of(new HostSurvey(
                host,
                routes,
                probes.reasonsAgainstBetter(routes),
                facts.stream().map(PeFacts::jdk).distinct().toList(),
                facts.getFirst().describe(),
                limits.problems()));
    }

    private void print(Supplier<String> text) {
        if (shmem.myPe() == 0) {
            System.out.print(text.get());
            System.out.flush();
        }
    }
}

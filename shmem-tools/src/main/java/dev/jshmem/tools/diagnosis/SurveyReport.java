package dev.jshmem.tools.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The part of the report that needs no measurement. */
final class SurveyReport {
    private final JobLayout layout;
    private final List<HostSurvey> surveys;

    SurveyReport(JobLayout layout, List<HostSurvey> surveys) {
        this.layout = layout;
        this.surveys = surveys;
    }

    String text() {
        return Section.of("Systems", grouped(survey -> List.of(survey.system())))
                + Section.of("Routes, each with an example", RouteTable.lines(layout, surveys))
                + Section.of("Why no better transport", grouped(HostSurvey::reasons))
                + Section.of("Limits that will hurt a job with a PE on every CPU", problems());
    }

    String verdict() {
        int problems = problems().size();
        return "The job works. " + (problems == 0 ? "No limit" : Amounts.count(problems, "limit")) + " will hurt.\n";
    }

    private List<String> problems() {
        List<String> problems = new ArrayList<>(grouped(HostSurvey::problems));
        List<String> jdks = grouped(HostSurvey::jdks);
        if (jdks.size() > 1) {
            problems.addFirst("the JDKs differ (" + jdks.get(0) + "; " + jdks.get(1) + (jdks.size() > 2 ? "; ..." : "")
                    + "), so PEs differ in speed, and some start without the class-data archive. Set JAVA_HOME to the"
                    + " same JDK on every host.");
        }
        return problems;
    }

    private List<String> grouped(Function<HostSurvey, List<String>> texts) {
        HostGrouping grouping = new HostGrouping(layout);
        for (HostSurvey survey : surveys) {
            grouping.add(survey.host(), texts.apply(survey));
        }
        return grouping.lines();
    }
}

/**
 * The profiler of {@code --profile}: how it starts, and how its records become a profile, at a finalize or when the job
 * fails. Start at {@link dev.jshmem.tools.profile.ProfileTool}.
 */
package dev.jshmem.tools.profile;

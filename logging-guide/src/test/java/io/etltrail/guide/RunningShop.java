package io.etltrail.guide;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.etltrail.testing.Child;
import io.etltrail.testing.LocalServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The application as a process of its own, on a free port of loopback. Closing it kills it. */
final class RunningShop implements AutoCloseable {

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String LOGIN = "Basic " + Base64.getEncoder().encodeToString("ops:ops-secret".getBytes(UTF_8));

    private final int port = LocalServer.freePort();
    private final Child process;

    RunningShop(Path folder, Map<String, String> environment, String... arguments) {
        List<String> command =
                new ArrayList<>(Child.javaCommand(folder, List.of("-XX:TieredStopAtLevel=1"), Shop.class));
        command.addAll(List.of("--server.address=127.0.0.1", "--server.port=" + port));
        // These only shorten the test's waits.
        command.addAll(List.of("--etltrail.notify.interval=200ms", "--spring.lifecycle.timeout-per-shutdown-phase=1s"));
        command.addAll(List.of(arguments));
        Map<String, String> variables = new HashMap<>(environment);
        variables.put("SPRING_SECURITY_USER_PASSWORD", "ops-secret");
        variables.put("ETLTRAIL_HOME", folder.resolve(".etltrail").toString());
        process = new Child(folder, command, variables);
        try {
            process.awaitOutput("Started Shop");
        } catch (AssertionError e) {
            process.kill();
            throw e;
        }
    }

    Child process() {
        return process;
    }

    /** Runs a job to its end, and returns Spring Batch's status. */
    String run(String job, String folder) throws IOException, InterruptedException {
        return CLIENT.send(launch(job, folder), BodyHandlers.ofString()).body();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The process ends before it answers.
    void startWithoutWaiting(String job, String folder) {
        CLIENT.sendAsync(launch(job, folder), BodyHandlers.discarding());
    }

    HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return CLIENT.send(request(path).header("Authorization", LOGIN).build(), BodyHandlers.ofString());
    }

    HttpResponse<String> getAnonymously(String path) throws IOException, InterruptedException {
        return CLIENT.send(request(path).header("Accept", "application/json").build(), BodyHandlers.ofString());
    }

    private HttpRequest launch(String job, String folder) {
        return request("/jobs/" + job)
                .headers("Authorization", LOGIN, "Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"folder\": \"" + folder + "\"}"))
                .build();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    @Override
    public void close() {
        process.kill();
        System.out.println(process.output()); // For the report of a failed test.
    }
}

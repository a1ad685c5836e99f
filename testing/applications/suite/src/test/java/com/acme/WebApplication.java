package com.acme;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.etltrail.EtlTrail;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A Boot application on a free port of loopback, whose log has one failed run. */
record WebApplication(ConfigurableApplicationContext context) implements AutoCloseable {
    static final String JOB = "load_orders";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @EnableAutoConfiguration
    static class Plain {}

    static WebApplication start(Path home, Class<?> beans, String... properties) {
        ConfigurableApplicationContext context = new SpringApplicationBuilder(Plain.class, beans)
                .properties("server.address=127.0.0.1", "server.port=0", "server.shutdown=immediate")
                .properties("spring.main.banner-mode=off", "etltrail.home=" + home)
                .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new));
        WebApplication application = new WebApplication(context);
        application.trail().job(JOB).start().fail(new IllegalStateException("no prices"));
        application.trail().flush();
        return application;
    }

    EtlTrail trail() {
        return context.getBean(EtlTrail.class);
    }

    static String[] as(String user) {
        return new String[] {
            "Authorization", "Basic " + Base64.getEncoder().encodeToString((user + ":pw").getBytes(UTF_8))
        };
    }

    HttpRequest.Builder request(String path, String... headers) {
        String port = context.getEnvironment().getRequiredProperty("local.server.port");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
        return headers.length == 0 ? request : request.headers(headers);
    }

    HttpResponse<String> get(String path, String... headers) throws IOException, InterruptedException {
        return send(request(path, headers), HttpResponse.BodyHandlers.ofString());
    }

    static <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body)
            throws IOException, InterruptedException {
        return CLIENT.send(request.build(), body);
    }

    @Override
    public void close() {
        context.close();
    }
}

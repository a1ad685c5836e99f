package io.etltrail;

import io.etltrail.internal.Notices;
import io.etltrail.internal.policy.ScopeSelector;
import io.etltrail.internal.template.EnvironmentReferences;
import io.etltrail.internal.template.TemplateFile;
import io.etltrail.internal.template.TemplateNotes;
import io.etltrail.internal.template.TemplateReader;
import io.etltrail.internal.template.TemplateWriter;
import io.etltrail.internal.template.XmlElement;
import io.etltrail.internal.template.XmlOutput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A configuration as XML, whose schema is the resource {@code io/etltrail/template.xsd}. A saved SSIS template and the
 * logging settings of an SSIS package load too. Immutable. Every mistake is an {@link EtlTrailException} with its line.
 */
public final class Template {

    private final XmlElement root;
    private final String xml;
    private final List<String> notes;
    private final EnvironmentReferences references;

    private Template(XmlElement root, String xml, List<String> notes, EnvironmentReferences references) {
        this.root = root;
        this.xml = xml;
        this.notes = notes;
        this.references = references;
    }

    public static Template load(Path file) {
        TemplateNotes notes = new TemplateNotes();
        return checked(TemplateFile.read(file, notes), notes);
    }

    /**
     * Reads the stream to its end, and leaves it open.
     *
     * @param name what messages call it
     */
    public static Template load(InputStream stream, String name) {
        TemplateNotes notes = new TemplateNotes();
        return checked(TemplateFile.read(stream, name, notes), notes);
    }

    /** Takes a builder's settings. Credentials become references, and {@link #notes()} tells what was left out. */
    public static Template of(EtlTrailBuilder builder) {
        TemplateNotes notes = new TemplateNotes();
        XmlElement root = new TemplateWriter(builder.settings(), builder.origins(), notes).template();
        return new Template(root, XmlOutput.of(root, notes), notes.lines(), EnvironmentReferences.ENVIRONMENT);
    }

    /** What could not be imported or saved, or was changed on the way, in a sentence or two each. */
    public List<String> notes() {
        return notes;
    }

    /** A copy that looks up each {@code ${env:NAME}} with this function, and not in the process's environment. */
    public Template withVariables(Function<String, @Nullable String> variables) {
        return new Template(root, xml, notes, EnvironmentReferences.to(variables));
    }

    /** Applies the whole template, and logs its notes as warnings. */
    public void applyTo(EtlTrailBuilder builder) {
        reader(builder).applyWhole(root);
        notes.forEach(Notices::warn);
    }

    /**
     * Applies the template to one job, flow or step, which gets the template's settings for all jobs or for its only
     * job. The template's logs are added too. The store, the quota and strict mode stay as they are.
     *
     * @param job null for the flow or step of that name in every job
     * @param step the name of a flow or step, or null for the job itself
     */
    public void applyTo(EtlTrailBuilder builder, @Nullable String job, @Nullable String step) {
        reader(builder).applyInto(root, new ScopeSelector(job, step));
        notes.forEach(Notices::warn);
    }

    /** The text that {@link #save} writes. Its spelling and order are canonical, and it has no comments. */
    public String toXml() {
        return xml;
    }

    /** Writes it in UTF-8, and returns its {@link #notes()}, which are also logged as warnings. */
    public List<String> save(Path file) {
        try {
            Files.writeString(file, xml);
        } catch (IOException e) {
            throw new EtlTrailException("The template " + file + " could not be written: " + e, e);
        }
        notes.forEach(Notices::warn);
        return notes;
    }

    private TemplateReader reader(EtlTrailBuilder builder) {
        return new TemplateReader(builder, builder.origins(), references);
    }

    /** Applies the template to a builder that is never opened, to find mistakes and to produce the canonical XML. */
    private static Template checked(XmlElement root, TemplateNotes notes) {
        EtlTrailBuilder trial = new EtlTrailBuilder();
        new TemplateReader(trial, trial.origins(), EnvironmentReferences.TRIAL).applyWhole(root);
        trial.origins().firstUnknownLog(trial.settings()).ifPresent(notes::add);
        String xml = XmlOutput.of(new TemplateWriter(trial.settings(), trial.origins(), notes).template(), notes);
        return new Template(root, xml, notes.lines(), EnvironmentReferences.ENVIRONMENT);
    }
}

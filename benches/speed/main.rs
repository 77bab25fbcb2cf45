//! Times `decode` as a whole process, beside hand-written Rust and binrw. Only ratios from one run count.

mod by_hand;
mod irregular;
mod with_binrw;
mod workloads;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, thread};

use irregular::IRREGULAR;
use wait4::Wait4;
use workloads::{WORKLOADS, Workload};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The cost of the quickest of some runs.
#[derive(Copy, Clone)]
struct Cost {
    seconds: f64,
    processor_seconds: f64,
    mebibytes: u64,
}

/// Runs the commands in turns, so that a busy moment falls on all alike.
fn time<const N: usize>(runs: u32, mut commands: [Command; N]) -> io::Result<[Cost; N]> {
    let mut least = [Cost { seconds: f64::INFINITY, processor_seconds: 0.0, mebibytes: 0 }; N];
    for _ in 0..runs {
        for (command, least) in commands.iter_mut().zip(&mut least) {
            let start = Instant::now();
            let end = command.stdout(Stdio::null()).spawn()?.wait4()?;
            let seconds = start.elapsed().as_secs_f64();
            assert!(end.status.success(), "{command:?} failed");
            if seconds < least.seconds {
                let processor_seconds = (end.rusage.utime + end.rusage.stime).as_secs_f64();
                *least = Cost { seconds, processor_seconds, mebibytes: end.rusage.maxrss >> 20 };
            }
        }
    }
    Ok(least)
}

fn program(options: &str, file: impl AsRef<Path>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_decode"));
    command.args(options.split_whitespace()).arg(file.as_ref());
    command
}

fn decode(workload: &Workload, options: &str, file: &Path) -> Command {
    let mut command = program(options, file);
    command.arg("--schema").arg(format!("{ROOT}/benches/speed/schemas/{}.yaml", workload.name));
    command
}

/// This program, as one of the two peers.
fn peer(name: &str, workload: &Workload, file: &Path) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args([name, workload.name]).arg(file);
    Ok(command)
}

fn output_size(mut command: Command) -> io::Result<f64> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let size = io::copy(child.stdout.as_mut().expect("piped"), &mut io::sink())?;
    child.wait().map(|_| size as f64)
}

const JSON: &str = "--format json --compact";

fn against_peers(folder: &Path) -> io::Result<()> {
    println!("JSON      by hand   binrw  decode  over hand  memory  one value  at scale 10");
    for workload in &WORKLOADS {
        let [small, file, large] = ["small", workload.name, "large"].map(|name| folder.join(name));
        let all = |file| {
            Ok::<_, io::Error>([
                peer("by-hand", workload, file)?,
                peer("binrw", workload, file)?,
                decode(workload, JSON, file),
            ])
        };
        workload.write(&small, 0.01)?;
        let [by_hand, binrw, ours] = all(&small)?.map(|mut command| command.output().expect("it runs").stdout);
        assert!(by_hand == ours && binrw == ours, "the three differ on {}", workload.name);

        workload.write(&file, 1.0)?;
        let [by_hand, binrw, ours] = time(5, all(&file)?)?;
        let [one] = time(5, [decode(workload, &format!("--get {}", workload.last), &file)])?;
        workload.write(&large, 10.0)?;
        let [once, tenfold] = time(3, [decode(workload, JSON, &file), decode(workload, JSON, &large)])?;
        println!(
            "{:8} {:6.3} s {:5.3} s {:5.3} s {:10.2} {:3} MiB {:7.1} ms {:10.1} ×",
            workload.name,
            by_hand.seconds,
            binrw.seconds,
            ours.seconds,
            ours.seconds / by_hand.seconds,
            ours.mebibytes,
            one.seconds * 1e3,
            tenfold.seconds / once.seconds,
        );
    }
    fs::remove_file(folder.join("large"))
}

/// Here most of the work is not printing, so processor time says more than the time on all cores.
fn irregular(folder: &Path) -> io::Result<()> {
    println!("\nJSON, processor time   by hand  decode  over hand  memory  one value");
    for workload in &IRREGULAR {
        let file = folder.join(workload.name);
        let both = || Ok::<_, io::Error>([peer("by-hand", workload, &file)?, decode(workload, JSON, &file)]);
        workload.write(&file, 0.01)?;
        let [by_hand, ours] = both()?.map(|mut command| command.output().expect("it runs").stdout);
        assert!(by_hand == ours, "the two differ on {}", workload.name);

        workload.write(&file, 1.0)?;
        let [by_hand, ours] = time(5, both()?)?;
        let [one] = time(5, [decode(workload, &format!("--get {}", workload.last), &file)])?;
        println!(
            "{:22} {:5.3} s {:5.3} s {:10.2} {:3} MiB {:7.1} ms",
            workload.name,
            by_hand.processor_seconds,
            ours.processor_seconds,
            ours.processor_seconds / by_hand.processor_seconds,
            ours.mebibytes,
            one.seconds * 1e3,
        );
    }
    Ok(())
}

fn writers(folder: &Path) -> io::Result<()> {
    println!("\ntime per byte, over JSON's   jsonl   tree    csv");
    for workload in &WORKLOADS {
        let file = folder.join(workload.name);
        let formats = ["json --compact", "jsonl", "tree", "csv"];
        let commands =
            || formats.map(|format| decode(workload, &format!("--get {} --format {format}", workload.array), &file));
        let mut rates = Vec::new();
        for (cost, command) in time(2, commands())?.iter().zip(commands()) {
            rates.push(cost.seconds / output_size(command)?);
        }
        println!(
            "{:27} {:6.2} {:6.2} {:6.2}",
            workload.name,
            rates[1] / rates[0],
            rates[2] / rates[0],
            rates[3] / rates[0]
        );
    }
    Ok(())
}

/// How long the program runs when its reader leaves after a few bytes.
fn head(folder: &Path) -> io::Result<()> {
    let start = Instant::now();
    let mut child = decode(&WORKLOADS[0], "", &folder.join("records")).stdout(Stdio::piped()).spawn()?;
    child.stdout.take().expect("piped").read_exact(&mut [0; 100])?;
    child.wait()?;
    println!("\nrecords | head: {:.1} ms", start.elapsed().as_secs_f64() * 1e3);
    Ok(())
}

fn sparse_file(folder: &Path) -> io::Result<()> {
    let [small, large] = [100u32, 250_000_000].map(|count| {
        let path = folder.join(format!("sparse-{count}"));
        let mut file = File::create(&path)?;
        file.write_all(&count.to_le_bytes())?;
        file.set_len(4 + 32 * u64::from(count)).map(|()| decode(&WORKLOADS[0], "--get records.last.x", &path))
    });
    let [small, large] = time(50, [small?, large?])?;
    println!("one value of 8 GB: {:.2} ms, {:.2} × that of 3 kB", large.seconds * 1e3, large.seconds / small.seconds);
    Ok(())
}

fn many_files(folder: &Path) -> io::Result<()> {
    let many = folder.join("many");
    fs::create_dir(&many)?;
    (0..10_000).try_for_each(|index| WORKLOADS[0].write(&many.join(index.to_string()), 2e-5))?;
    let [cost] = time(3, [decode(&WORKLOADS[0], JSON, &many)])?;
    let (busy, cores) = (cost.processor_seconds / cost.seconds, thread::available_parallelism()?);
    println!("10,000 files of 20 records: {:.3} s, with {busy:.1} of {cores} cores busy", cost.seconds);
    Ok(())
}

fn start_up() -> io::Result<()> {
    let mut samples: Vec<_> = fs::read_dir(format!("{ROOT}/examples/data"))?
        .map(|entry| entry.map(|entry| entry.path()))
        .collect::<Result<_, _>>()?;
    samples.sort();
    let mut schemas = Vec::new();
    for sample in samples {
        // The title line names the schema that was picked by the file's name or magic.
        let output = program("", &sample).output()?;
        let title = String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned();
        let schema = title.split(": ").nth(1).and_then(|rest| rest.split([',', ' ']).next()).map(str::to_owned);
        if let Some(schema) = schema.filter(|schema| output.status.success() && !schemas.contains(schema)) {
            let [nothing, ours] =
                time(100, [Command::new("true"), program(&format!("--schema {schema} --format json"), &sample)])?;
            println!("a small {schema} file: {:.2} ms, and `true` {:.2} ms", ours.seconds * 1e3, nothing.seconds * 1e3);
            schemas.push(schema);
        }
    }
    Ok(())
}

/// `ELF_KSY` names the Kaitai gallery's `elf.ksy`, which is not part of this project.
fn large_schema() -> io::Result<()> {
    let Some(schema) = env::var_os("ELF_KSY") else { return Ok(()) };
    let mut command = program("--get header.machine", env::current_exe()?);
    command.arg("--schema").arg(schema);
    let [cost] = time(30, [command])?;
    println!("one value by elf.ksy: {:.1} ms", cost.seconds * 1e3);
    Ok(())
}

fn main() -> io::Result<()> {
    if let [_, peer, workload, file] = &env::args().collect::<Vec<_>>()[..] {
        let (data, mut out) = (fs::read(file)?, BufWriter::with_capacity(1 << 16, io::stdout().lock()));
        if peer == "binrw" {
            with_binrw::write(workload, &data, &mut out)
        } else {
            irregular::by_hand(workload, &data, &mut out).unwrap_or_else(|| by_hand::write(workload, &data, &mut out))
        }?;
        return out.write_all(b"\n").and_then(|()| out.flush());
    }
    let folder = tempfile::tempdir()?;
    [against_peers, irregular, writers, head, sparse_file, many_files]
        .iter()
        .try_for_each(|part| part(folder.path()))?;
    start_up()?;
    large_schema()
}

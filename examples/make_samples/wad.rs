//! A Doom WAD with part of one map, for the tutorial.

use crate::Sample;
use crate::writer::{Order, Writer};

pub fn samples() -> Vec<Sample> {
    // Place, angle, type and flags: the player's start, a shotgun, and an imp on the hard levels.
    let things = [[64, 64, 90, 1, 0x7], [192, 64, 0, 2001, 0x7], [128, 320, 270, 3001, 0xC]];
    let vertexes = [[0, 0], [256, 0], [256, 384], [-64, 384]];
    let lumps = [("E1M1", &[][..]), ("THINGS", things.as_flattened()), ("VERTEXES", vertexes.as_flattened())];

    let (mut file, mut directory) = (Writer::new(Order::Little), Writer::new(Order::Little));
    file.bytes("PWAD").size(lumps.len()).u32(0);
    for (name, numbers) in lumps {
        directory.size(file.position()).size(2 * numbers.len()).bytes(name).zeros(8 - name.len());
        file.shorts(numbers);
    }
    vec![("room.wad", file.point_here(8).bytes(directory.finish()).finish())]
}

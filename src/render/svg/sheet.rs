//! Several pictures on one sheet.

use itertools::Itertools;
use svg::Node;
use svg::node::element::Group;

use super::Figure;
use crate::render::frequencies::HeatMap;
use crate::render::{BoardDrawing, MatrixDrawing, PackingDrawing};

/// Pictures waiting to be laid out.
#[derive(Default)]
pub struct Sheet(Vec<Figure>);

impl Sheet {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add_board(&mut self, drawing: &BoardDrawing) {
        self.0.push(drawing.figure());
    }

    pub fn add_packing(&mut self, drawing: &PackingDrawing) {
        self.0.push(drawing.figure());
    }

    pub fn add_matrix(&mut self, drawing: &MatrixDrawing) {
        self.0.push(super::matrix::figure(drawing));
    }

    pub fn add_heat_map(&mut self, caption: &str, map: &HeatMap) {
        self.0.push(super::heat_map::figure(caption, map));
    }

    pub fn finish(self) -> String {
        let across = (self.len() as f64).sqrt().ceil().max(self.len().min(3) as f64).max(1.0) as usize;
        let mut sheet = Figure { group: Group::new(), width: 1.0, height: 0.0 };
        for row in &self.0.into_iter().chunks(across) {
            let (mut x, y) = (0.0, sheet.height);
            for figure in row {
                let left = x;
                x += figure.width;
                (sheet.width, sheet.height) = (sheet.width.max(x), sheet.height.max(y + figure.height));
                sheet.group.append(figure.moved(left, y));
            }
        }
        sheet.into_document()
    }
}

impl Figure {
    pub(super) fn moved(self, x: f64, y: f64) -> Group {
        self.group.set("transform", format!("translate({x} {y})"))
    }
}
